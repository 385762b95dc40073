#pragma once

#include "common/wire/messages.hpp"

/// The stand-in turns each cuBLAS call into one of a few routines on matrices, which the supervisor computes.
namespace warplab::wire {

enum class Element : uint8_t { f32, f64, f16, bf16, i8, i32 };

constexpr int64_t size_of(Element element) {
  if (element == Element::f16 || element == Element::bf16) return 2;
  return element == Element::f64 ? 8 : element == Element::i8 ? 1 : 4;
}

/// Steps are in elements, and may be 0 or negative. A transpose is a matrix with its steps swapped.
struct Matrix {
  uint64_t address = 0;  ///< Of its first row and column; or if it is `listed`, of an address for each of the batch.
  Element element = Element::f32;
  int64_t row_step = 0, column_step = 0, batch_step = 0;
  uint8_t listed = 0;
};

struct Scalar {
  double value = 0;
  uint64_t address = 0;  ///< If not 0, the value is there, in device memory.
  Element element = Element::f32;
};

enum class Routine : uint8_t {
  none,     ///< A call that computes nothing.
  product,  ///< c = alpha a b + beta c, where a has `depth` columns.
  sum,      ///< c = alpha a + beta b.
  rotate,   ///< a, b = alpha a + beta b, alpha b - beta a.
  swap,
  // These make one number of a, and of b for the first. It goes to c or, if that has no address, into the reply.
  dot,
  norm,
  absolute_sum,
  largest,  ///< The place, from 1, of the first element of the greatest magnitude.
  smallest,
};

struct BlasWork {
  char name[40] = {};  ///< Of the cuBLAS call.
  Routine routine = Routine::none;
  int32_t rows = 0, columns = 1, depth = 0, batch = 1;
  Scalar alpha, beta;
  Matrix a, b, c;
  uint8_t in_tf32 = 0;  ///< 1 if a product's inputs are rounded to that first.
};

struct Real {
  double value;
};

/// The payload is a BlasWork.
struct Blas : Call<Op::blas, Real> {
  Stream stream;
};

}  // namespace warplab::wire
