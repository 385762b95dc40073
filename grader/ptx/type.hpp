#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warplab::ptx {

// clang-format off
enum class Type : uint8_t {
  b8, b16, b32, b64, b128, u8, u16, u32, u64, s8, s16, s32, s64,
  f16, f16x2, bf16, bf16x2, tf32, f32, f64, pred,
};
// clang-format on

/// The type that a modifier such as "u32" names, if any.
std::optional<Type> type_named(std::string_view name);

uint32_t size_of(Type type);

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_integer(Type type) { return type <= Type::s64; }
constexpr bool is_float(Type type) { return type >= Type::f16 && type <= Type::f64; }

}  // namespace warplab::ptx
