#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grader/ptx/matrix_form.hpp"

namespace warplab::ptx {

/// How a warp holds one of wmma's matrices. PTX leaves that open; this is what ptxas does from sm_75 on.
///
/// A fragment is made of pieces. In a piece each four lanes hold one of eight *lines*, a `run` of elements each. The
/// lines are the rows of A and of the sums, and the columns of B.
struct Fragment {
  enum class Matrix : uint8_t { a, b, sums };

  struct Piece {
    uint32_t line = 0, along = 0;  ///< Of lane 0's first element.
  };

  uint32_t element_bits = 0;
  uint32_t run = 0;
  bool lines_are_rows = true;
  std::vector<Piece> pieces;     ///< In the order of their registers.
  uint32_t pieces_together = 0;  ///< So many are read from shared memory at once.

  uint32_t run_bytes() const { return run * element_bits / 8; }
  /// A register has 32 bits, or one double.
  uint32_t registers_of_piece() const { return element_bits < 32 ? 1 : run; }
  uint32_t registers() const { return pieces.size() * registers_of_piece(); }
};

/// Empty if wmma has no such matrix.
std::optional<Fragment> fragment_of(const MatrixForm& form, Fragment::Matrix matrix, Element element);

}  // namespace warplab::ptx
