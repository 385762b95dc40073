#include "grader/grading/elements.hpp"

#include <cmath>
#include <cstring>

#include "common/format.hpp"
#include "common/short_float.hpp"

namespace warplab::grading {
namespace {

template <class T>
T read(Elements::Bytes bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

int64_t read_signed(Elements::Bytes bytes) {
  const int unused = 64 - 8 * static_cast<int>(std::min<size_t>(bytes.size(), 8));
  return static_cast<int64_t>(read<uint64_t>(bytes) << unused) >> unused;
}

}  // namespace

bool Elements::same(Bytes a, Bytes b) { return std::memcmp(a.data(), b.data(), a.size()) == 0; }

bool Elements::protected_element(size_t index) const {
  return buffer_.start != abi::Start::zero && same(expected(index), at(buffer_.before, index));
}

bool Elements::right(size_t index) const {
  if (index >= buffer_.compared || same(actual(index), expected(index))) return true;
  if (buffer_.element == abi::Element::bytes) return false;
  // An integer's poison is a number, and can be the expected one by chance.
  if (buffer_.is_floating() ? protected_element(index) : buffer_.after.empty()) return false;
  const long double got = value(actual(index)), due = value(expected(index));
  // Cards differ in the bits of a NaN, so where the lab expects one, any that the kernel wrote will do.
  if (std::isnan(due)) return std::isnan(got) && !untouched(index);
  // Written so that a NaN or an infinity fails. With no tolerance, it still takes -0 for +0.
  return std::isfinite(due) && std::fabs(got - due) <= allowed_error(due);
}

long double Elements::allowed_error(long double due) const {
  return buffer_.tolerance.absolute + buffer_.tolerance.relative * std::fabs(due);
}

double Elements::tolerance_used(size_t index) const {
  if (index >= buffer_.compared || same(actual(index), expected(index))) return 0;
  const long double due = value(expected(index)), error = std::fabs(value(actual(index)) - due);
  return error > 0 ? static_cast<double>(error / allowed_error(due)) : 0;
}

long double Elements::value(Bytes element) const {
  switch (buffer_.element) {
    case abi::Element::signed_integer: return read_signed(element);
    case abi::Element::unsigned_integer: return read<uint64_t>(element);
    case abi::Element::bfloat16: return short_float(read<uint16_t>(element), kFractionOfBfloat16);
    case abi::Element::floating:
      if (element.size() == 2) return short_float(read<uint16_t>(element), kFractionOfHalf);
      return element.size() == 4 ? read<float>(element) : read<double>(element);
    default: return 0;
  }
}

std::string Elements::text(Bytes element) const {
  switch (buffer_.element) {
    case abi::Element::signed_integer: return std::to_string(read_signed(element));
    case abi::Element::unsigned_integer: return std::to_string(read<uint64_t>(element));
    case abi::Element::bfloat16:
    case abi::Element::floating:
      if (std::isnan(value(element))) return "NaN";
      return element.size() <= 4 ? warplab::format("{}", static_cast<float>(value(element)))
                                 : warplab::format("{}", read<double>(element));
    default: break;
  }
  constexpr size_t kShown = 32;
  std::string bytes = "bytes";
  for (size_t i = 0; i < std::min(element.size(), kShown); ++i) {
    bytes += warplab::format("{}{:02x}", i % 4 == 0 ? " " : "", static_cast<unsigned>(element[i]));
  }
  return element.size() > kShown ? bytes + "…" : bytes;
}

std::string Elements::place(size_t index) const {
  const int64_t components = buffer_.components, cols = buffer_.cols / components;
  const int64_t position = static_cast<int64_t>(index) / components - buffer_.halo / components;
  std::string text = warplab::format("{}[{}]", buffer_.name, position);
  if (components > 1) text += {'.', "xyzw"[index % components]};
  if (!is_matrix() || position < 0 || position >= buffer_.rows * cols) return text;
  return warplab::format("{} (row {}, column {})", text, position / cols, position % cols);
}

}  // namespace warplab::grading
