/* The part of cuBLAS's interface that warplab provides. Programs get it where the toolkit has no cuBLAS, as when the
   compiler came from pip. The names, parameters and numbers are those of NVIDIA's own header. */
#pragma once

#include <driver_types.h>
#include <library_types.h>

#ifdef WARPLAB_STANDIN
struct __half;
#else
/* Programs count on getting these with it. */
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

typedef struct cublasContext* cublasHandle_t;

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78
} cublasComputeType_t;

typedef enum {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_ALGO0 = 0,
  CUBLAS_GEMM_ALGO23 = 23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP = 100,
  CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2
#define cublasSaxpy cublasSaxpy_v2
#define cublasDaxpy cublasDaxpy_v2
#define cublasSscal cublasSscal_v2
#define cublasDscal cublasDscal_v2
#define cublasScopy cublasScopy_v2
#define cublasDcopy cublasDcopy_v2
#define cublasSswap cublasSswap_v2
#define cublasDswap cublasDswap_v2
#define cublasSrot cublasSrot_v2
#define cublasDrot cublasDrot_v2
#define cublasSdot cublasSdot_v2
#define cublasDdot cublasDdot_v2
#define cublasSnrm2 cublasSnrm2_v2
#define cublasDnrm2 cublasDnrm2_v2
#define cublasSasum cublasSasum_v2
#define cublasDasum cublasDasum_v2
#define cublasSgemv cublasSgemv_v2
#define cublasDgemv cublasDgemv_v2
#define cublasSger cublasSger_v2
#define cublasDger cublasDger_v2
#define cublasSgemm cublasSgemm_v2
#define cublasDgemm cublasDgemm_v2
#define cublasIsamax cublasIsamax_v2
#define cublasIdamax cublasIdamax_v2
#define cublasIsamin cublasIsamin_v2
#define cublasIdamin cublasIdamin_v2

#ifdef __cplusplus
extern "C" {
#endif

const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);

#define WARPLAB_BLAS_COPIES(Way)                                                                                     \
  cublasStatus_t cublas##Way##Vector(int n, int size, const void* x, int incx, void* y, int incy);                   \
  cublasStatus_t cublas##Way##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy,               \
                                          cudaStream_t stream);                                                      \
  cublasStatus_t cublas##Way##Matrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb);     \
  cublasStatus_t cublas##Way##MatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb, \
                                          cudaStream_t stream);
WARPLAB_BLAS_COPIES(Set)
WARPLAB_BLAS_COPIES(Get)

#define WARPLAB_BLAS_SHAPE cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WARPLAB_BLAS_PRODUCTS(T, S)                                                                                    \
  cublasStatus_t cublas##S##gemm(WARPLAB_BLAS_SHAPE, const T* alpha, const T* a, int lda, const T* b, int ldb,         \
                                 const T* beta, T* c, int ldc);                                                        \
  cublasStatus_t cublas##S##gemmBatched(WARPLAB_BLAS_SHAPE, const T* alpha, const T* const a[], int lda,               \
                                        const T* const b[], int ldb, const T* beta, T* const c[], int ldc, int batch); \
  cublasStatus_t cublas##S##gemmStridedBatched(WARPLAB_BLAS_SHAPE, const T* alpha, const T* a, int lda,                \
                                               long long step_a, const T* b, int ldb, long long step_b, const T* beta, \
                                               T* c, int ldc, long long step_c, int batch);

#define WARPLAB_BLAS_CALLS(T, S, s)                                                                                    \
  cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy);  \
  cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx);                        \
  cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy);                  \
  cublasStatus_t cublas##S##swap(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy);                        \
  cublasStatus_t cublas##S##rot(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const T* cosine,         \
                                const T* sine);                                                                        \
  cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result);  \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const T* x, int incx, T* result);                       \
  cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const T* x, int incx, T* result);                       \
  cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const T* x, int incx, int* result);                    \
  cublasStatus_t cublasI##s##amin(cublasHandle_t handle, int n, const T* x, int incx, int* result);                    \
  cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t op, int m, int n, const T* alpha,            \
                                 const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy);            \
  cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y, \
                                int incy, T* a, int lda);                                                              \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n,  \
                                 const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c,        \
                                 int ldc);                                                                             \
  WARPLAB_BLAS_PRODUCTS(T, S)
// NOLINTEND(bugprone-macro-parentheses)
WARPLAB_BLAS_CALLS(float, S, s)
WARPLAB_BLAS_CALLS(double, D, d)

cublasStatus_t cublasSgemmEx(WARPLAB_BLAS_SHAPE, const float* alpha, const void* a, cudaDataType type_a, int lda,
                             const void* b, cudaDataType type_b, int ldb, const float* beta, void* c,
                             cudaDataType type_c, int ldc);

#define WARPLAB_BLAS_MIXED_PRODUCTS(Compute)                                                                           \
  cublasStatus_t cublasGemmEx(WARPLAB_BLAS_SHAPE, const void* alpha, const void* a, cudaDataType type_a, int lda,      \
                              const void* b, cudaDataType type_b, int ldb, const void* beta, void* c,                  \
                              cudaDataType type_c, int ldc, Compute compute,                                           \
                              cublasGemmAlgo_t algorithm) __asm__("cublasGemmEx");                                     \
  cublasStatus_t cublasGemmBatchedEx(                                                                                  \
      WARPLAB_BLAS_SHAPE, const void* alpha, const void* const a[], cudaDataType type_a, int lda,                      \
      const void* const b[], cudaDataType type_b, int ldb, const void* beta, void* const c[], cudaDataType type_c,     \
      int ldc, int batch, Compute compute, cublasGemmAlgo_t algorithm) __asm__("cublasGemmBatchedEx");                 \
  cublasStatus_t cublasGemmStridedBatchedEx(WARPLAB_BLAS_SHAPE, const void* alpha, const void* a, cudaDataType type_a, \
                                            int lda, long long step_a, const void* b, cudaDataType type_b, int ldb,    \
                                            long long step_b, const void* beta, void* c, cudaDataType type_c, int ldc, \
                                            long long step_c, int batch, Compute compute,                              \
                                            cublasGemmAlgo_t algorithm) __asm__("cublasGemmStridedBatchedEx");
WARPLAB_BLAS_MIXED_PRODUCTS(cublasComputeType_t)

#ifdef __cplusplus
WARPLAB_BLAS_PRODUCTS(__half, H)
}

#ifndef WARPLAB_STANDIN
/* Older programs give the precision as a cudaDataType. The same functions take that. */
WARPLAB_BLAS_MIXED_PRODUCTS(cudaDataType)
#endif
#endif
