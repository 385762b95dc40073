#include "grader/ptx/type.hpp"

#include <array>

namespace warplab::ptx {
namespace {

struct Description {
  std::string_view name;
  uint32_t size;
};

constexpr std::array<Description, 21> kTypes{{
    {"b8", 1},    {"b16", 2},  {"b32", 4},    {"b64", 8},  {"b128", 16}, {"u8", 1},  {"u16", 2},
    {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2},  {"s32", 4},   {"s64", 8}, {"f16", 2},
    {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4}, {"f32", 4},   {"f64", 8}, {"pred", 1},
}};

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (size_t i = 0; i < kTypes.size(); ++i) {
    if (kTypes[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

uint32_t size_of(Type type) { return kTypes[static_cast<size_t>(type)].size; }

}  // namespace warplab::ptx
