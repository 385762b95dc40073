#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// What a matrix holds. Several of these are no Type, as no register has them.
enum class Element : uint8_t { f16, bf16, tf32, f32, f64, e4m3, e5m2, s32, s8, u8, s4, u4, b1 };

std::string_view name_of(Element element);
uint32_t bits_of(Element element);

/// The shape and the types that a tensor-core instruction names. A is m x k, B is k x n, and the sums are m x n.
struct MatrixForm {
  uint32_t m = 0, n = 0, k = 0;
  std::vector<Element> elements;  ///< In the order written.

  bool is(uint32_t rows, uint32_t columns, uint32_t depth) const { return m == rows && n == columns && k == depth; }
  /// "m16n8k16"
  std::string shape() const;
};

/// Empty if it names no shape with all three sides.
std::optional<MatrixForm> matrix_form(const Instruction& instruction);

}  // namespace warplab::ptx
