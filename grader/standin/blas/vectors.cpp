// cuBLAS's level 1. A call on no elements does nothing.
#include <algorithm>

#include "grader/standin/blas/call.hpp"

namespace warplab::standin {
namespace {

template <class T>
BlasCall on_vectors(cublasHandle_t handle, const char* name, Routine routine, int n, const T* x, int incx, const T* y,
                    int incy) {
  BlasCall call(handle, name, routine);
  call.work.rows = std::max(n, 0);
  call.work.a = vector_of(x, kElement<T>, n, incx);
  call.work.b = vector_of(y, kElement<T>, n, incy);
  return call;
}

/// A call on one vector takes no step that is not positive.
template <class T>
BlasCall on_vector(cublasHandle_t handle, const char* name, Routine routine, int n, const T* x, int incx) {
  return on_vectors(handle, name, routine, incx > 0 ? n : 0, x, incx, x, incx);
}

/// y = alpha x + beta y.
cublasStatus_t update(BlasCall& call, wire::Scalar alpha, double beta) {
  call.work.alpha = alpha;
  call.work.beta = {beta};
  call.work.c = call.work.b;
  return call.submit();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WARPLAB_LEVEL_1(T, S, s)                                                                                       \
  cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) { \
    BlasCall call = on_vectors(handle, __func__, Routine::sum, n, x, incx, y, incy);                                   \
    return update(call, call.scalar(alpha, kElement<T>), 1);                                                           \
  }                                                                                                                    \
  cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) {                       \
    BlasCall call = on_vector(handle, __func__, Routine::sum, n, x, incx);                                             \
    return update(call, call.scalar(alpha, kElement<T>), 0);                                                           \
  }                                                                                                                    \
  cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) {                 \
    BlasCall call = on_vectors(handle, __func__, Routine::sum, n, x, incx, y, incy);                                   \
    return update(call, {1}, 0);                                                                                       \
  }                                                                                                                    \
  cublasStatus_t cublas##S##swap(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy) {                       \
    return on_vectors(handle, __func__, Routine::swap, n, x, incx, y, incy).submit();                                  \
  }                                                                                                                    \
  cublasStatus_t cublas##S##rot(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const T* cosine,         \
                                const T* sine) {                                                                       \
    BlasCall call = on_vectors(handle, __func__, Routine::rotate, n, x, incx, y, incy);                                \
    call.work.alpha = call.scalar(cosine, kElement<T>);                                                                \
    call.work.beta = call.scalar(sine, kElement<T>);                                                                   \
    return call.submit();                                                                                              \
  }                                                                                                                    \
  cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result) { \
    return on_vectors(handle, __func__, Routine::dot, n, x, incx, y, incy).submit(result, kElement<T>);                \
  }                                                                                                                    \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const T* x, int incx, T* result) {                      \
    return on_vector(handle, __func__, Routine::norm, n, x, incx).submit(result, kElement<T>);                         \
  }                                                                                                                    \
  cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const T* x, int incx, T* result) {                      \
    return on_vector(handle, __func__, Routine::absolute_sum, n, x, incx).submit(result, kElement<T>);                 \
  }                                                                                                                    \
  cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const T* x, int incx, int* result) {                   \
    return on_vector(handle, __func__, Routine::largest, n, x, incx).submit(result, Element::i32);                     \
  }                                                                                                                    \
  cublasStatus_t cublasI##s##amin(cublasHandle_t handle, int n, const T* x, int incx, int* result) {                   \
    return on_vector(handle, __func__, Routine::smallest, n, x, incx).submit(result, Element::i32);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
WARPLAB_LEVEL_1(float, S, s)
WARPLAB_LEVEL_1(double, D, d)
}

}  // namespace warplab::standin
