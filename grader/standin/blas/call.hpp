#pragma once

#include <initializer_list>

#include "common/wire/blas.hpp"
#include "grader/standin/channel.hpp"

#define WARPLAB_STANDIN
#include "grader/standin/include/cublas_v2.h"

// cuBLAS's header declares this, and leaves it to the library.
struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
};

namespace warplab::standin {

using wire::Element;
using wire::Routine;

template <class T>
inline constexpr Element kElement = Element::f16;
template <>
inline constexpr Element kElement<float> = Element::f32;
template <>
inline constexpr Element kElement<double> = Element::f64;
template <>
inline constexpr Element kElement<int> = Element::i32;

/// A vector is a matrix of one column. With a negative step it runs backwards from its far end.
wire::Matrix vector_of(const void* first, Element element, int count, int step);
wire::Matrix matrix_of(const void* first, Element element, int leading, cublasOperation_t operation = CUBLAS_OP_N);

/// A rule on a parameter, by the number that cuBLAS prints for it.
struct Rule {
  int parameter;
  bool holds;
};

/// Makes one call. The first thing to go wrong is its status, and what comes after that does nothing.
class BlasCall {
 public:
  /// `name` is the function's own.
  BlasCall(cublasHandle_t handle, const char* name, Routine routine);

  /// Prints what cuBLAS does about the first that is broken.
  void require(const char* routine, std::initializer_list<Rule> rules);
  void fail(cublasStatus_t status);
  /// As the handle's pointer mode has it.
  wire::Scalar scalar(const void* pointer, Element element);

  cublasStatus_t submit();
  /// For a routine that makes one number.
  cublasStatus_t submit(void* result, Element element);

  wire::BlasWork work;

 private:
  cublasHandle_t handle_;
  cublasStatus_t status_ = CUBLAS_STATUS_SUCCESS;
  double answer_ = 0;
};

}  // namespace warplab::standin
