// What the probes share. Each NAME.txt is what NAME.cu printed on an H100 with NVIDIA's own libraries, version 13.0,
// and NAME.tsv is what Nsight Compute counted there. record.py makes both.
#pragma once

#include <cstdio>
#include <vector>

#define SHOW(call) show(#call, call)

inline void show(const char* what, cudaError_t error) {
  std::printf("%s: %s (%s)\n", what, cudaGetErrorName(error), cudaGetErrorString(error));
  cudaGetLastError();
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy = nullptr;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

/// Prints a sum that depends on the place of every element.
template <class T>
void digest(const char* what, const T* values, size_t count) {
  std::vector<T> copy(count);
  cudaDeviceSynchronize();
  cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDefault);
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += static_cast<double>(copy[i]) * static_cast<double>(i % 97 + 1);
  std::printf("%s = %.9g\n", what, sum);
}
