// Each sum starts at 2^24, beside which a float loses every 1 that follows. In any other order some of them count.
#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const float one = 1, zero = 0, large = 1 << 24;
  for (const int side : {2, 37, 300}) {
    for (const int depth : {100, 1001, 5000}) {
      float *a, *b, *c;
      cudaMallocManaged(&a, side * depth * sizeof(float));
      cudaMallocManaged(&b, side * depth * sizeof(float));
      cudaMallocManaged(&c, side * side * sizeof(float));
      std::fill_n(a, side * depth, one);
      std::fill_n(a, side, large);
      std::fill_n(b, side * depth, one);
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, depth, &one, a, side, b, depth, &zero, c, side);
      cudaDeviceSynchronize();
      printf("%d\n", static_cast<int>(side * side - std::count(c, c + side * side, large)));
    }
  }
}
