// cuBLAS's handles, its copies, and the names of its statuses.
#include <cstdlib>
#include <new>

#include "grader/standin/blas/call.hpp"
#include "grader/standin/copies.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

struct DescribedStatus {
  cublasStatus_t status;
  const char *name, *text;
};

// Programs print these, so they are cuBLAS's own words.
#define WARPLAB_STATUS(name, text) \
  { CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text }
constexpr DescribedStatus kStatuses[] = {
    WARPLAB_STATUS(SUCCESS, "success"),
    WARPLAB_STATUS(NOT_INITIALIZED, "the library was not initialized"),
    WARPLAB_STATUS(ALLOC_FAILED, "the resource allocation failed"),
    WARPLAB_STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
    WARPLAB_STATUS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
    WARPLAB_STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
    WARPLAB_STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    WARPLAB_STATUS(INTERNAL_ERROR, "an internal operation failed"),
    WARPLAB_STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
    WARPLAB_STATUS(LICENSE_ERROR, "the license check failed"),
};

DescribedStatus describe(cublasStatus_t status) {
  for (const DescribedStatus& known : kStatuses) {
    if (known.status == status) return known;
  }
  return {status, "unrecognized status", "unrecognized status"};
}

template <class T>
cublasStatus_t set(cublasHandle_t handle, T cublasContext::*setting, T value, bool valid = true) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (valid) handle->*setting = value;
  return valid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

template <class T>
cublasStatus_t get(cublasHandle_t handle, T cublasContext::*setting, T* value) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (value != nullptr) *value = handle->*setting;
  return value != nullptr ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

/// Without a stream, the host waits for it.
cublasStatus_t copy_columns(int rows, int columns, int size, const void* from, int from_step, void* to, int to_step,
                            cudaMemcpyKind kind, const cudaStream_t* stream) {
  if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  // With no gaps it is one piece.
  const bool whole = from_step == rows && to_step == rows;
  const size_t bytes = size, width = bytes * rows * (whole ? columns : 1);
  cudaError_t error = cudaMemcpy2DAsync(to, whole ? width : to_step * bytes, from, whole ? width : from_step * bytes,
                                        width, whole ? 1 : columns, kind, stream != nullptr ? *stream : nullptr);
  if (stream == nullptr) error = awaited(error);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

extern "C" {

cudaError_t cudaRuntimeGetVersion(int* version);

const char* cublasGetStatusName(cublasStatus_t status) { return describe(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return describe(status).text; }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = new (grown(nullptr, sizeof(cublasContext))) cublasContext;
  // A lab's submission is stopped here.
  const bool working = BlasCall(*handle, __func__, Routine::none).submit() == CUBLAS_STATUS_SUCCESS;
  return working ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  std::free(handle);
  finish_all_streams();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  if (cudaRuntimeGetVersion(version) != cudaSuccess) return CUBLAS_STATUS_INVALID_VALUE;
  *version *= 10;  // 130000 for the toolkit's 13000.
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return handle != nullptr ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return set(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return get(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set(handle, &cublasContext::pointers, mode, static_cast<unsigned>(mode) <= CUBLAS_POINTER_MODE_DEVICE);
}
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get(handle, &cublasContext::pointers, mode);
}
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set(handle, &cublasContext::atomics, mode, static_cast<unsigned>(mode) <= CUBLAS_ATOMICS_ALLOWED);
}
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get(handle, &cublasContext::atomics, mode);
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return set(handle, &cublasContext::math, mode);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(handle, &cublasContext::math, mode);
}

// A vector is a matrix of one row here.
#define WARPLAB_COPIES(Way, kind)                                                                                    \
  cublasStatus_t cublas##Way##Vector(int n, int size, const void* x, int incx, void* y, int incy) {                  \
    return copy_columns(1, n, size, x, incx, y, incy, kind, nullptr);                                                \
  }                                                                                                                  \
  cublasStatus_t cublas##Way##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy,               \
                                          cudaStream_t stream) {                                                     \
    return copy_columns(1, n, size, x, incx, y, incy, kind, &stream);                                                \
  }                                                                                                                  \
  cublasStatus_t cublas##Way##Matrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {    \
    return copy_columns(rows, columns, size, a, lda, b, ldb, kind, nullptr);                                         \
  }                                                                                                                  \
  cublasStatus_t cublas##Way##MatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb, \
                                          cudaStream_t stream) {                                                     \
    return copy_columns(rows, columns, size, a, lda, b, ldb, kind, &stream);                                         \
  }
WARPLAB_COPIES(Set, cudaMemcpyHostToDevice)
WARPLAB_COPIES(Get, cudaMemcpyDeviceToHost)

}  // extern "C"
}  // namespace warplab::standin
