// What the measurements share. None reads a counter: they use the multiprocessor's clock, or events.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  must(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

inline int multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }
inline int resident_threads() { return multiprocessors() * attribute(cudaDevAttrMaxThreadsPerMultiProcessor); }

/// A difference of two times can come out as nothing, and a card's file takes no zero.
constexpr double kLeastFigure = 0.0001;

inline void report(const char* figure, double value) {
  std::printf("%s = %.4g\n", figure, std::max(value, kLeastFigure));
}

/// Device memory, all zeros, several times the size of any L2.
constexpr size_t kScratchBytes = size_t{1} << 30;
inline char* scratch() {
  static char* const memory = [] {
    char* fresh = nullptr;
    must(cudaMalloc(&fresh, kScratchBytes));
    must(cudaMemset(fresh, 0, kScratchBytes));
    return fresh;
  }();
  return memory;
}

template <class Measure>
double median_of_five(Measure measure) {
  measure();
  std::vector<double> values(5);
  std::generate(values.begin(), values.end(), measure);
  std::sort(values.begin(), values.end());
  return values[2];
}

template <class Work>
double nanoseconds(Work work) {
  cudaEvent_t start, stop;
  must(cudaEventCreate(&start));
  must(cudaEventCreate(&stop));
  const double time = median_of_five([&] {
    must(cudaEventRecord(start));
    work();
    must(cudaEventRecord(stop));
    must(cudaEventSynchronize(stop));
    must(cudaGetLastError());
    float milliseconds = 0;
    must(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds * 1e6;
  });
  must(cudaEventDestroy(start));
  must(cudaEventDestroy(stop));
  return time;
}

/// What one more step adds to `work(steps)`, so that the launch's own cost drops out.
template <class Work>
double nanoseconds_a_step(int steps, Work work) {
  return (nanoseconds([&] { work(2 * steps); }) - nanoseconds([&] { work(steps); })) / steps;
}

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned thread_count() { return gridDim.x * blockDim.x; }

__device__ inline unsigned scrambled(unsigned x) {
  x *= 0x9e3779b1;
  return (x ^ x >> 15) * 0x85ebca6b;
}

/// Keeps a value alive. The test never holds, which the compiler cannot know.
template <class T>
__device__ void keep(T value, void* somewhere) {
  if (value == T(12345)) *static_cast<T*>(somewhere) = value;
}
