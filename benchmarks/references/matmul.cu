// link: -lcublas
#include <cublas_v2.h>

#include "labs/matmul/matmul.hpp"
#include "race.cuh"

void must(cublasStatus_t status) { require(status == CUBLAS_STATUS_SUCCESS, cublasGetStatusString(status)); }

int main() {
  constexpr int kM = 2048, kK = 1024, kN = 2048;
  const float *a = upload(random_values<float>(kM * kK, -100, 100)),
              *b = upload(random_values<float>(kK * kN, -100, 100));
  float *ours = device_array<float>(kM * kN), *theirs = device_array<float>(kM * kN);

  // A new handle multiplies plain floats. cuBLAS is column-major, so it is given the factors in the other order.
  cublasHandle_t handle;
  must(cublasCreate(&handle));
  const float one = 1, zero = 0;
  const Work library = [&] {
    must(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, kN, kM, kK, &one, b, kN, a, kK, &zero, theirs, kN));
  };
  race(
      "2048 × 1024 × 2048", [&] { matmul(a, b, ours, kM, kK, kN); }, "cuBLAS", library, 0.7);
  require(download(ours, kM * kN) == download(theirs, kM * kN), "the products differ");
}
