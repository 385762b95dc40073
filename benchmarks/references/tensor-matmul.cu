// link: -lcublas
#include <cublas_v2.h>

#include "labs/tensor-matmul/tensor-matmul.hpp"
#include "race.cuh"

int main() {
  constexpr int kSide = 2048, kCount = kSide * kSide;
  // Small whole numbers leave nothing to round, so the two results must be equal.
  const auto matrix = [] {
    const std::vector<float> values = random_values<float>(kCount, -8, 8);
    return upload(std::vector<__half>(values.begin(), values.end()));
  };
  const __half *a = matrix(), *b = matrix();
  float *ours = device_array<float>(kCount), *theirs = device_array<float>(kCount);

  cublasHandle_t handle;
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cuBLAS did not start");
  const float one = 1, zero = 0;
  // cuBLAS is column-major, so it is asked for b times a.
  const auto library = [&] {
    require(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, kSide, kSide, kSide, &one, b, CUDA_R_16F, kSide, a,
                         CUDA_R_16F, kSide, &zero, theirs, CUDA_R_32F, kSide, CUBLAS_COMPUTE_32F,
                         CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS,
            "cublasGemmEx failed");
  };
  race(
      "2048 × 2048 × 2048", [&] { tensor_matmul(a, b, ours, kSide, kSide, kSide); }, "cuBLAS", library, 0.35);
  require(download(ours, kCount) == download(theirs, kCount), "the product is not cuBLAS's");
}
