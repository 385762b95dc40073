// cuBLAS's calls on matrices.
#include <algorithm>

#include "grader/standin/blas/call.hpp"

namespace warplab::standin {
namespace {

bool is_operation(cublasOperation_t operation) { return static_cast<unsigned>(operation) <= CUBLAS_OP_C; }

/// Whether columns that far apart have room for a matrix that is this large once `operation` has been applied.
bool spans(int leading, cublasOperation_t operation, int rows, int columns) {
  return leading >= std::max(1, operation == CUBLAS_OP_N ? rows : columns);
}

struct Shape {
  cublasHandle_t handle;
  cublasOperation_t op_a, op_b;
  int m, n, k;
};

/// A product's operand.
struct Given {
  const void* address;
  int type;  ///< A cudaDataType.
  int leading;
  int64_t batch_step = 0;
};

/// What cuBLAS calls a product and its parameters, when it complains of one.
struct Numbering {
  const char* name;
  int lda = 8, ldb = 10, ldc = 13, batch = 14;
};

struct Batch {
  int count = 1;
  bool listed = false;
};

template <class T>
constexpr int kType = kElement<T> == Element::f32   ? CUDA_R_32F
                      : kElement<T> == Element::f64 ? CUDA_R_64F
                                                    : CUDA_R_16F;

Element element_of(int type) {
  switch (type) {
    case CUDA_R_32F: return Element::f32;
    case CUDA_R_64F: return Element::f64;
    case CUDA_R_16F: return Element::f16;
    case CUDA_R_16BF: return Element::bf16;
    case CUDA_R_8I: return Element::i8;
    case CUDA_R_32I: return Element::i32;
    default: refuse("cublasGemmEx");
  }
}

/// The type of the sums, and so of alpha and beta. `compute` is a cublasComputeType_t or, as of old, a cudaDataType.
Element sums_of(int compute) {
  if (compute < CUBLAS_COMPUTE_16F) return element_of(compute);
  if (compute <= CUBLAS_COMPUTE_16F_PEDANTIC) return Element::f16;
  if (compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC) return Element::f64;
  return compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC ? Element::i32 : Element::f32;
}

bool goes_together(Element in, Element out, Element sums) {
  if (sums == Element::i32) return in == Element::i8 && out == sums;
  if (sums != Element::f32) return in == sums && out == sums;
  if (in == Element::f64 || in == Element::i32) return false;
  return out == Element::f32 || (out == in && in != Element::i8);
}

/// Whether the call or the handle lets tensor cores multiply floats. cuBLAS then takes tf32, whichever type was
/// allowed.
bool may_round(int compute, cublasMath_t math) {
  if (compute >= CUBLAS_COMPUTE_32F_FAST_16F && compute <= CUBLAS_COMPUTE_32F_FAST_TF32) return true;
  const int kind = math & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  return (compute == CUBLAS_COMPUTE_32F || compute == CUDA_R_32F) &&
         (kind == CUBLAS_TF32_TENSOR_OP_MATH || kind == CUBLAS_TENSOR_OP_MATH);
}

cublasStatus_t product(const char* name, Numbering routine, Shape shape, const void* alpha, Given a, Given b,
                       const void* beta, Given c, int compute, Batch batch = {}) {
  const auto [handle, op_a, op_b, m, n, k] = shape;
  BlasCall call(handle, name, Routine::product);
  call.require(routine.name, {{1, is_operation(op_a)},
                              {2, is_operation(op_b)},
                              {3, m >= 0},
                              {4, n >= 0},
                              {5, k >= 0},
                              {routine.lda, spans(a.leading, op_a, m, k)},
                              {routine.ldb, spans(b.leading, op_b, k, n)},
                              {routine.ldc, spans(c.leading, CUBLAS_OP_N, m, n)},
                              {routine.batch, batch.count >= 0}});
  const auto operand = [&](const Given& given, cublasOperation_t operation) {
    wire::Matrix matrix = matrix_of(given.address, element_of(given.type), given.leading, operation);
    matrix.batch_step = given.batch_step;
    matrix.listed = batch.listed;
    return matrix;
  };
  wire::BlasWork& work = call.work;
  work.rows = m, work.columns = n, work.depth = k, work.batch = batch.count;
  work.a = operand(a, op_a), work.b = operand(b, op_b), work.c = operand(c, CUBLAS_OP_N);
  const Element sums = sums_of(compute);
  if (a.type != b.type || !goes_together(work.a.element, work.c.element, sums)) call.fail(CUBLAS_STATUS_NOT_SUPPORTED);
  if (handle != nullptr && a.type == CUDA_R_32F) work.in_tf32 = may_round(compute, handle->math);
  work.alpha = call.scalar(alpha, sums);
  work.beta = call.scalar(beta, sums);
  return call.submit();
}

template <class T>
cublasStatus_t times_vector(const char* name, cublasHandle_t handle, cublasOperation_t op, int m, int n, const T* alpha,
                            const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy) {
  BlasCall call(handle, name, Routine::product);
  if (!is_operation(op) || !spans(lda, CUBLAS_OP_N, m, n)) call.fail(CUBLAS_STATUS_INVALID_VALUE);
  wire::BlasWork& work = call.work;
  work.depth = std::max(op == CUBLAS_OP_N ? n : m, 0);
  work.rows = m <= 0 || n <= 0 ? 0 : op == CUBLAS_OP_N ? m : n;
  work.a = matrix_of(a, kElement<T>, lda, op);
  work.b = vector_of(x, kElement<T>, work.depth, incx);
  work.c = vector_of(y, kElement<T>, work.rows, incy);
  work.alpha = call.scalar(alpha, kElement<T>);
  work.beta = call.scalar(beta, kElement<T>);
  return call.submit();
}

template <class T>
cublasStatus_t outer_product(const char* name, const char* routine, cublasHandle_t handle, int m, int n, const T* alpha,
                             const T* x, int incx, const T* y, int incy, T* a, int lda) {
  BlasCall call(handle, name, Routine::product);
  call.require(routine, {{1, m >= 0}, {2, n >= 0}, {5, incx != 0}, {7, incy != 0}, {9, spans(lda, CUBLAS_OP_N, m, n)}});
  wire::BlasWork& work = call.work;
  work.rows = m, work.columns = n, work.depth = 1;
  work.a = vector_of(x, kElement<T>, m, incx);
  work.b = vector_of(y, kElement<T>, n, incy);
  std::swap(work.b.row_step, work.b.column_step);
  work.c = matrix_of(a, kElement<T>, lda);
  work.alpha = call.scalar(alpha, kElement<T>);
  work.beta = {1};
  return call.submit();
}

template <class T>
cublasStatus_t matrix_sum(const char* name, const char* routine, Shape shape, const T* alpha, const T* a, int lda,
                          const T* beta, const T* b, int ldb, T* c, int ldc) {
  const auto [handle, op_a, op_b, m, n, unused] = shape;
  BlasCall call(handle, name, Routine::sum);
  call.require(routine, {{1, is_operation(op_a)},
                         {2, is_operation(op_b)},
                         {3, m >= 0},
                         {4, n >= 0},
                         {7, spans(lda, op_a, m, n)},
                         {10, spans(ldb, op_b, m, n)},
                         {12, spans(ldc, CUBLAS_OP_N, m, n)}});
  // The output may be an input only if it is laid out in the same way.
  if ((a == c && (op_a != CUBLAS_OP_N || lda != ldc)) || (b == c && (op_b != CUBLAS_OP_N || ldb != ldc)))
    call.fail(CUBLAS_STATUS_INVALID_VALUE);
  wire::BlasWork& work = call.work;
  work.rows = m, work.columns = n;
  work.a = matrix_of(a, kElement<T>, lda, op_a);
  work.b = matrix_of(b, kElement<T>, ldb, op_b);
  work.c = matrix_of(c, kElement<T>, ldc);
  work.alpha = call.scalar(alpha, kElement<T>);
  work.beta = call.scalar(beta, kElement<T>);
  return call.submit();
}

}  // namespace

#define WARPLAB_SHAPE \
  { handle, op_a, op_b, m, n, k }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WARPLAB_PRODUCTS(T, S)                                                                                         \
  cublasStatus_t cublas##S##gemm(WARPLAB_BLAS_SHAPE, const T* alpha, const T* a, int lda, const T* b, int ldb,         \
                                 const T* beta, T* c, int ldc) {                                                       \
    return product(__func__, {#S "GEMM "}, WARPLAB_SHAPE, alpha, {a, kType<T>, lda}, {b, kType<T>, ldb}, beta,         \
                   {c, kType<T>, ldc}, kType<T>);                                                                      \
  }                                                                                                                    \
  cublasStatus_t cublas##S##gemmBatched(WARPLAB_BLAS_SHAPE, const T* alpha, const T* const a[], int lda,               \
                                        const T* const b[], int ldb, const T* beta, T* const c[], int ldc,             \
                                        int batch) {                                                                   \
    return product(__func__, {#S "gemmBatched"}, WARPLAB_SHAPE, alpha, {a, kType<T>, lda}, {b, kType<T>, ldb}, beta,   \
                   {c, kType<T>, ldc}, kType<T>, {batch, true});                                                       \
  }                                                                                                                    \
  cublasStatus_t cublas##S##gemmStridedBatched(WARPLAB_BLAS_SHAPE, const T* alpha, const T* a, int lda,                \
                                               long long step_a, const T* b, int ldb, long long step_b, const T* beta, \
                                               T* c, int ldc, long long step_c, int batch) {                           \
    return product(__func__, {#S "gemmStridedBatched"}, WARPLAB_SHAPE, alpha, {a, kType<T>, lda, step_a},              \
                   {b, kType<T>, ldb, step_b}, beta, {c, kType<T>, ldc, step_c}, kType<T>, {batch});                   \
  }

#define WARPLAB_OTHERS(T, S)                                                                                           \
  cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t op, int m, int n, const T* alpha,            \
                                 const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy) {           \
    return times_vector(__func__, handle, op, m, n, alpha, a, lda, x, incx, beta, y, incy);                            \
  }                                                                                                                    \
  cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y, \
                                int incy, T* a, int lda) {                                                             \
    return outer_product(__func__, #S "GER  ", handle, m, n, alpha, x, incx, y, incy, a, lda);                         \
  }                                                                                                                    \
  cublasStatus_t cublas##S##geam(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n,  \
                                 const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c,        \
                                 int ldc) {                                                                            \
    return matrix_sum(__func__, #S "GEAM ", {handle, op_a, op_b, m, n}, alpha, a, lda, beta, b, ldb, c, ldc);          \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

WARPLAB_PRODUCTS(float, S)
WARPLAB_PRODUCTS(double, D)
WARPLAB_PRODUCTS(__half, H)
WARPLAB_OTHERS(float, S)
WARPLAB_OTHERS(double, D)

cublasStatus_t cublasSgemmEx(WARPLAB_BLAS_SHAPE, const float* alpha, const void* a, cudaDataType type_a, int lda,
                             const void* b, cudaDataType type_b, int ldb, const float* beta, void* c,
                             cudaDataType type_c, int ldc) {
  return product(__func__, {"SGEMM_EX "}, WARPLAB_SHAPE, alpha, {a, type_a, lda}, {b, type_b, ldb}, beta,
                 {c, type_c, ldc}, CUBLAS_COMPUTE_32F);
}

cublasStatus_t cublasGemmEx(WARPLAB_BLAS_SHAPE, const void* alpha, const void* a, cudaDataType type_a, int lda,
                            const void* b, cudaDataType type_b, int ldb, const void* beta, void* c, cudaDataType type_c,
                            int ldc, cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  return product(__func__, {"GEMM_EX ", 9, 12, 16}, WARPLAB_SHAPE, alpha, {a, type_a, lda}, {b, type_b, ldb}, beta,
                 {c, type_c, ldc}, compute);
}

cublasStatus_t cublasGemmBatchedEx(WARPLAB_BLAS_SHAPE, const void* alpha, const void* const a[], cudaDataType type_a,
                                   int lda, const void* const b[], cudaDataType type_b, int ldb, const void* beta,
                                   void* const c[], cudaDataType type_c, int ldc, int batch,
                                   cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  return product(__func__, {"GEMM_EX ", 9, 12, 16, 17}, WARPLAB_SHAPE, alpha, {a, type_a, lda}, {b, type_b, ldb}, beta,
                 {c, type_c, ldc}, compute, {batch, true});
}

cublasStatus_t cublasGemmStridedBatchedEx(WARPLAB_BLAS_SHAPE, const void* alpha, const void* a, cudaDataType type_a,
                                          int lda, long long step_a, const void* b, cudaDataType type_b, int ldb,
                                          long long step_b, const void* beta, void* c, cudaDataType type_c, int ldc,
                                          long long step_c, int batch, cublasComputeType_t compute,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return product(__func__, {"GEMM_EX ", 9, 13, 18, 20}, WARPLAB_SHAPE, alpha, {a, type_a, lda, step_a},
                 {b, type_b, ldb, step_b}, beta, {c, type_c, ldc, step_c}, compute, {batch});
}

}  // extern "C"
}  // namespace warplab::standin
