// A program of several files. ../../probes/project.txt and .tsv are what it gave on an H100.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

#include "parts.h"

#ifdef __CUDACC__
#error "A .cpp file beside others is for the host compiler."
#endif

int main(int argc, char**) {
  std::vector<float> values(SIZE, 1);
  float* data = nullptr;
  cudaMalloc(&data, SIZE * sizeof(float));
  cudaMemcpy(data, values.data(), SIZE * sizeof(float), cudaMemcpyHostToDevice);
  for (const auto step : {run_left, run_right, run_linked}) {
    step(data);
    const cudaError_t error = cudaMemcpy(values.data(), data, SIZE * sizeof(float), cudaMemcpyDeviceToHost);
    std::printf("%s %.2f\n", cudaGetErrorName(error), weighted_sum(values.data(), SIZE));
  }
  if (argc > 1) race_on_the_right(data);
}
