#include "grader/ptx/matrix_form.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace warplab::ptx {
namespace {

constexpr auto kElementNames = std::to_array<std::string_view>(
    {"f16", "bf16", "tf32", "f32", "f64", "e4m3", "e5m2", "s32", "s8", "u8", "s4", "u4", "b1"});
constexpr std::array<uint32_t, kElementNames.size()> kElementBits{16, 16, 32, 32, 64, 8, 8, 32, 8, 8, 4, 4, 1};

}  // namespace

std::string_view name_of(Element element) { return kElementNames[static_cast<size_t>(element)]; }

uint32_t bits_of(Element element) { return kElementBits[static_cast<size_t>(element)]; }

std::string MatrixForm::shape() const {
  return "m" + std::to_string(m) + "n" + std::to_string(n) + "k" + std::to_string(k);
}

std::optional<MatrixForm> matrix_form(const Instruction& instruction) {
  MatrixForm form;
  bool shaped = false;
  for (const std::string& modifier : instruction.modifiers) {
    shaped = shaped || std::sscanf(modifier.c_str(), "m%3un%3uk%3u", &form.m, &form.n, &form.k) == 3;
    const auto* const name = std::find(kElementNames.begin(), kElementNames.end(), modifier);
    if (name != kElementNames.end()) form.elements.push_back(static_cast<Element>(name - kElementNames.begin()));
  }
  return shaped ? std::optional(form) : std::nullopt;
}

}  // namespace warplab::ptx
