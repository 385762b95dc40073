// cuBLAS. The values are small multiples of a quarter, so that every order of summation gives the same result.
#include <cublas_v2.h>

#include "probe.cuh"

void show(const char* what, cublasStatus_t status) { std::printf("%s: %s\n", what, cublasGetStatusName(status)); }

constexpr int kCount = 4096;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
cublasHandle_t handle;

template <class Real>
Real* fresh(int seed, float unit = 0.25F) {
  std::vector<Real> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = static_cast<Real>(((i + seed) * (i + 7 * seed) % 9 - 4) * unit);
  return on_device(values);
}

#define RUN(call, out) (SHOW(call), digest("  " #out, out, kCount))
#define GIVES(call, result) (SHOW(call), std::printf("  " #result " = %.6g\n", static_cast<double>(result)))

#define PLAIN_CALLS(Real, S, s)                                                                                    \
  {                                                                                                                \
    Real *a = fresh<Real>(1), *b = fresh<Real>(2), *c = fresh<Real>(3), result = 0;                                \
    const Real alpha = 2, beta = -0.5, zero = 0;                                                                   \
    int place = 0;                                                                                                 \
    RUN(cublas##S##axpy(handle, 100, &alpha, a, 3, c, 2), c);                                                      \
    RUN(cublas##S##axpy(handle, 100, &alpha, a, -3, c, 1), c);                                                     \
    RUN(cublas##S##scal(handle, 90, &beta, c, 5), c);                                                              \
    RUN(cublas##S##scal(handle, 90, &beta, c, -1), c);                                                             \
    RUN(cublas##S##copy(handle, 70, a, 1, c, -2), c);                                                              \
    RUN(cublas##S##copy(handle, 10, a + 1, 0, c, 1), c);                                                           \
    RUN(cublas##S##swap(handle, 60, b, 2, c, 3), b);                                                               \
    RUN(cublas##S##rot(handle, 50, b, 1, c, 2, &alpha, &beta), c);                                                 \
    GIVES(cublas##S##dot(handle, 300, a, 2, b, -1, &result), result);                                              \
    GIVES(cublas##S##dot(handle, 0, a, 1, b, 1, &result), result);                                                 \
    GIVES(cublas##S##nrm2(handle, 200, c, 3, &result), result);                                                    \
    GIVES(cublas##S##asum(handle, 200, c, 1, &result), result);                                                    \
    GIVES(cublas##S##asum(handle, 200, c, -1, &result), result);                                                   \
    GIVES(cublasI##s##amax(handle, 200, c, 1, &place), place);                                                     \
    GIVES(cublasI##s##amin(handle, 200, a, 2, &place), place);                                                     \
    GIVES(cublasI##s##amax(handle, 0, c, 1, &place), place);                                                       \
    RUN(cublas##S##gemv(handle, N, 30, 20, &alpha, a, 33, b, 2, &beta, c, 3), c);                                  \
    RUN(cublas##S##gemv(handle, T, 30, 20, &alpha, a, 30, b, -1, &zero, c, 1), c);                                 \
    RUN(cublas##S##gemv(handle, N, 30, 0, &alpha, a, 30, b, 1, &beta, c, 1), c);                                   \
    RUN(cublas##S##ger(handle, 30, 20, &alpha, a, 2, b, 1, c, 31), c);                                             \
    RUN(cublas##S##geam(handle, T, N, 30, 20, &alpha, a, 21, &beta, b, 30, c, 32), c);                             \
    RUN(cublas##S##geam(handle, T, T, 30, 20, &alpha, a, 20, &zero, nullptr, 20, c, 30), c);                       \
    RUN(cublas##S##geam(handle, N, N, 30, 20, &beta, c, 30, &alpha, b, 30, c, 30), c);                             \
    RUN(cublas##S##gemm(handle, N, N, 30, 20, 17, &alpha, a, 31, b, 19, &beta, c, 33), c);                         \
    RUN(cublas##S##gemm(handle, T, CUBLAS_OP_C, 30, 20, 17, &alpha, a, 17, b, 20, &beta, c, 30), c);               \
    RUN(cublas##S##gemm(handle, N, T, 30, 20, 0, &alpha, a, 30, b, 20, &beta, c, 30), c);                          \
    cudaMemset(c, 0xff, 600 * sizeof(Real));                                                                       \
    RUN(cublas##S##gemm(handle, N, T, 30, 20, 9, &alpha, a, 30, b, 20, &zero, c, 30), c);                          \
    RUN(cublas##S##gemmStridedBatched(handle, N, T, 8, 9, 10, &alpha, a, 8, 100, b, 9, 0, &beta, c, 8, 80, 5), c); \
    Real **as = on_device<Real*>({a + 64, a}), **bs = on_device<Real*>({b, b + 128});                              \
    Real** cs = on_device<Real*>({c + 512, c});                                                                    \
    RUN(cublas##S##gemmBatched(handle, T, N, 8, 9, 10, &alpha, as, 10, bs, 12, &beta, cs, 8, 2), c);               \
  }

void mixed_types() {
  const float alpha = 2, beta = -0.5F;
  const __half half_alpha = 2.0F, half_beta = -0.5F;
  const int two = 2, three = 3;
  __half *h = fresh<__half>(1), *g = fresh<__half>(2), *ho = fresh<__half>(3);
  __nv_bfloat16 *b = fresh<__nv_bfloat16>(4), *bo = fresh<__nv_bfloat16>(5);
  float *f = fresh<float>(6), *fo = fresh<float>(7);
  signed char* i = fresh<signed char>(8, 30);
  int* io = fresh<int>(9, 1);
  const auto ex = [&](const void* scale, const void* in, cudaDataType type, const void* keep, void* out,
                      cudaDataType out_type, cublasComputeType_t compute) {
    return cublasGemmEx(handle, T, N, 32, 16, 48, scale, in, type, 48, in, type, 64, keep, out, out_type, 32, compute,
                        CUBLAS_GEMM_DEFAULT_TENSOR_OP);
  };
  RUN(cublasHgemm(handle, N, N, 32, 16, 24, &half_alpha, h, 32, g, 24, &half_beta, ho, 32), ho);
  RUN(cublasHgemmStridedBatched(handle, N, N, 8, 8, 8, &half_alpha, h, 8, 64, g, 8, 64, &half_beta, ho, 8, 64, 3), ho);
  RUN(ex(&half_alpha, h, CUDA_R_16F, &half_beta, ho, CUDA_R_16F, CUBLAS_COMPUTE_16F), ho);
  RUN(ex(&alpha, h, CUDA_R_16F, &beta, ho, CUDA_R_16F, CUBLAS_COMPUTE_32F), ho);
  RUN(ex(&alpha, h, CUDA_R_16F, &beta, fo, CUDA_R_32F, CUBLAS_COMPUTE_32F), fo);
  RUN(ex(&alpha, b, CUDA_R_16BF, &beta, bo, CUDA_R_16BF, CUBLAS_COMPUTE_32F), bo);
  RUN(ex(&alpha, b, CUDA_R_16BF, &beta, fo, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC), fo);
  RUN(ex(&alpha, h, CUDA_R_16F, &beta, fo, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_16F), fo);
  RUN(ex(&alpha, f, CUDA_R_32F, &beta, fo, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32), fo);
  RUN(ex(&two, i, CUDA_R_8I, &three, io, CUDA_R_32I, CUBLAS_COMPUTE_32I), io);
  RUN(ex(&alpha, i, CUDA_R_8I, &beta, fo, CUDA_R_32F, CUBLAS_COMPUTE_32F), fo);
  SHOW(ex(&alpha, f, CUDA_R_32F, &beta, ho, CUDA_R_16F, CUBLAS_COMPUTE_32F));
  SHOW(ex(&half_alpha, h, CUDA_R_16F, &half_beta, fo, CUDA_R_32F, CUBLAS_COMPUTE_16F));
  RUN(cublasSgemmEx(handle, N, N, 8, 8, 8, &alpha, h, CUDA_R_16F, 8, g, CUDA_R_16F, 8, &beta, fo, CUDA_R_32F, 8), fo);
  RUN(cublasGemmEx(handle, N, N, 8, 8, 8, &alpha, h, CUDA_R_16F, 8, g, CUDA_R_16F, 8, &beta, fo, CUDA_R_32F, 8,
                   CUDA_R_32F, CUBLAS_GEMM_DEFAULT),
      fo);
  RUN(cublasGemmStridedBatchedEx(handle, N, T, 8, 8, 16, &alpha, h, CUDA_R_16F, 8, 128, g, CUDA_R_16F, 8, 256, &beta,
                                 fo, CUDA_R_32F, 8, 64, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
      fo);
  void **in = on_device<void*>({h + 256, g}), **out = on_device<void*>({fo, fo + 64});
  RUN(cublasGemmBatchedEx(handle, N, N, 8, 8, 8, &alpha, in, CUDA_R_16F, 8, in, CUDA_R_16F, 8, &beta, out, CUDA_R_32F,
                          8, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
      fo);
}

/// A product with the identity shows how each mode rounds its inputs.
void rounding() {
  constexpr int kSide = 256;
  std::vector<float> values(kSide * kSide), identity(kSide * kSide);
  for (int i = 0; i < kSide * kSide; ++i) values[i] = 1 + static_cast<float>(i % 8191) / 32768;
  for (int i = 0; i < kSide; ++i) identity[i * kSide + i] = 1;
  float *a = on_device(values), *b = on_device(identity), *c = on_device(values);
  const float one = 1, zero = 0;
  for (const cublasComputeType_t mode :
       {CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF}) {
    cublasGemmEx(handle, N, N, kSide, kSide, kSide, &one, a, CUDA_R_32F, kSide, b, CUDA_R_32F, kSide, &zero, c,
                 CUDA_R_32F, kSide, mode, CUBLAS_GEMM_DEFAULT);
    std::printf("mode %d", mode);
    digest("", c, 8000);
  }
  for (const cublasMath_t mode : {CUBLAS_TF32_TENSOR_OP_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_DEFAULT_MATH}) {
    cublasMath_t kept;
    cublasSetMathMode(handle, mode);
    cublasGetMathMode(handle, &kept);
    cublasSgemm(handle, N, N, kSide, kSide, kSide, &one, a, kSide, b, kSide, &zero, c, kSide);
    std::printf("math %d", kept);
    digest("", c, 8000);
  }
}

void modes_and_copies() {
  float *a = fresh<float>(1), *c = fresh<float>(2), *scalars = on_device<float>({3, 0, 0});
  cudaStream_t stream, kept;
  cudaStreamCreate(&stream);
  SHOW(cublasSetStream(handle, stream));
  cublasGetStream(handle, &kept);
  std::printf("the same stream: %d\n", kept == stream);
  SHOW(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  RUN(cublasSaxpy(handle, 64, scalars, a, 1, c, 1), c);
  SHOW(cublasSdot(handle, 64, a, 1, c, 1, scalars + 1));
  RUN(cublasSgemm(handle, N, N, 4, 4, 4, scalars + 1, a, 4, a, 4, scalars + 2, c, 4), c);
  int* const place = fresh<int>(1);
  RUN(cublasIsamax(handle, 64, c, 1, place), place);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  float factor = 2;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  SHOW(cublasSaxpy(handle, 64, &factor, a, 1, c, 1));
  SHOW(cudaStreamEndCapture(stream, &graph));
  factor = 100;
  digest("captured", c, kCount);
  cudaGraphInstantiate(&exec, graph);
  for (int i = 0; i < 2; ++i) RUN(cudaGraphLaunch(exec, stream), c);
  cublasSetStream(handle, nullptr);

  std::vector<float> host(kCount, 5);
  RUN(cublasSetVector(40, sizeof(float), host.data(), 2, c, 3), c);
  RUN(cublasSetMatrix(5, 6, sizeof(float), host.data(), 7, c + 500, 9), c);
  RUN(cublasGetVector(40, sizeof(float), a, 3, host.data(), 2), host.data());
  RUN(cublasGetMatrixAsync(5, 6, sizeof(float), a, 9, host.data() + 500, 7, stream), host.data());
  SHOW(cublasSetVector(4, sizeof(float), host.data(), 0, c, 1));
  SHOW(cublasSetVector(4, sizeof(float), host.data(), 1, nullptr, 1));
  SHOW(cublasSetMatrix(-1, 6, sizeof(float), host.data(), 7, c, 9));
  SHOW(cublasSetMatrix(8, 6, sizeof(float), host.data(), 7, c, 9));
}

void mistakes() {
  float* a = fresh<float>(1);
  double* d = fresh<double>(1);
  __half* h = fresh<__half>(1);
  const float one = 1;
  const double wide = 1;
  const __half narrow = 1.0F;
  SHOW(cublasSgemm(nullptr, N, N, 4, 4, 4, &one, a, 4, a, 4, &one, a, 4));
  SHOW(cublasSgemm(handle, static_cast<cublasOperation_t>(7), N, 4, 4, 4, &one, a, 4, a, 4, &one, a, 4));
  SHOW(cublasSgemm(handle, N, N, 4, -1, 4, &one, a, 4, a, 4, &one, a, 4));
  SHOW(cublasSgemm(handle, N, N, 4, 4, 4, &one, a, 3, a, 4, &one, a, 4));
  SHOW(cublasDgemm(handle, N, T, 4, 5, 4, &wide, d, 4, d, 4, &wide, d, 4));
  SHOW(cublasHgemm(handle, N, N, 4, 4, 4, &narrow, h, 4, h, 4, &narrow, h, 3));
  SHOW(cublasSgemm(handle, N, N, 4, 4, 4, nullptr, a, 4, a, 4, &one, a, 4));
  SHOW(cublasSgemmStridedBatched(handle, N, N, 4, 4, 4, &one, a, 4, 0, a, 3, 0, &one, a, 4, 0, 1));
  SHOW(cublasSgemmStridedBatched(handle, N, N, 4, 4, 4, &one, a, 4, 0, a, 4, 0, &one, a, 4, 0, -1));
  SHOW(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, CUDA_R_32F, 3, a, CUDA_R_32F, 4, &one, a, CUDA_R_32F, 4,
                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  const auto F = CUDA_R_32F;
  float** const p = on_device<float*>({a});
  SHOW(cublasSgemmBatched(handle, N, N, 4, 4, 4, &one, p, 4, p, 3, &one, p, 4, 1));
  SHOW(cublasSgemmEx(handle, N, N, 4, 4, 4, &one, a, F, 4, a, F, 3, &one, a, F, 4));
  SHOW(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, F, 4, a, F, 4, &one, a, F, 3, F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmStridedBatchedEx(handle, N, N, 4, 4, 4, &one, a, F, 4, 0, a, F, 4, 0, &one, a, F, 3, 0, 1, F,
                                  CUBLAS_GEMM_DEFAULT));
  SHOW(cublasSgemv(handle, N, -4, 4, &one, a, 4, a, 1, &one, a + 64, 1));
  SHOW(cublasSgemv(handle, N, 4, 4, &one, a, 3, a, 1, &one, a, 1));
  SHOW(cublasSgemv(handle, N, 4, 4, &one, a, 4, a, 0, &one, a, 1));
  SHOW(cublasSger(handle, 4, 4, &one, a, 1, a, 1, a, 3));
  SHOW(cublasSgeam(handle, N, N, 4, 4, &one, a, 4, &one, a + 64, 3, a + 128, 4));
  SHOW(cublasSgeam(handle, T, N, 4, 4, &one, a, 4, &one, a + 64, 4, a, 4));
  SHOW(cublasSaxpy(handle, -1, &one, a, 1, a, 1));
  SHOW(cublasSetPointerMode(handle, static_cast<cublasPointerMode_t>(5)));
  SHOW(cublasSetMathMode(handle, static_cast<cublasMath_t>(9)));
  SHOW(cublasDestroy(nullptr));
  for (const int code : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99}) {
    const auto status = static_cast<cublasStatus_t>(code);
    std::printf("%s: %s\n", cublasGetStatusName(status), cublasGetStatusString(status));
  }
}

int main() {
  SHOW(cublasCreate(&handle));
  PLAIN_CALLS(float, S, s)
  PLAIN_CALLS(double, D, d)
  mixed_types();
  rounding();
  modes_and_copies();
  mistakes();
  SHOW(cublasDestroy(handle));
}
