// What the programs in this folder share: inputs on the device, and the timing of a solution beside a library.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <vector>

using Work = std::function<void()>;

inline void require(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", otherwise);
  std::exit(1);
}

inline void must(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

/// The memory lasts until the program ends.
template <class T>
T* device_array(size_t count) {
  T* array = nullptr;
  must(cudaMalloc(&array, count * sizeof(T)));
  return array;
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* array = device_array<T>(values.size());
  must(cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return array;
}

template <class T>
std::vector<T> download(const T* array, size_t count) {
  std::vector<T> values(count);
  must(cudaMemcpy(values.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

/// Whole numbers from `low` to `high`. Each call gives others, and each run of a program the same.
template <class T>
std::vector<T> random_values(size_t count, int64_t low, int64_t high) {
  static std::mt19937 bits;
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(low + static_cast<int64_t>(bits() * uint64_t(high - low + 1) >> 32));
  return values;
}

/// A cudaMemcpy that reads and writes so many bytes in all.
inline Work copy_of(size_t job_bytes) {
  char *from = device_array<char>(job_bytes / 2), *to = device_array<char>(job_bytes / 2);
  return [=] { must(cudaMemcpy(to, from, job_bytes / 2, cudaMemcpyDeviceToDevice)); };
}

/// The calls follow one another with no gap, after one that is not timed.
inline double microseconds_a_call(const Work& work, int calls) {
  cudaEvent_t start, stop;
  must(cudaEventCreate(&start));
  must(cudaEventCreate(&stop));
  work();
  must(cudaEventRecord(start));
  for (int call = 0; call < calls; ++call) work();
  must(cudaEventRecord(stop));
  must(cudaEventSynchronize(stop));
  must(cudaGetLastError());
  float milliseconds = 0;
  must(cudaEventElapsedTime(&milliseconds, start, stop));
  must(cudaEventDestroy(start));
  must(cudaEventDestroy(stop));
  return 1000.0 * milliseconds / calls;
}

/// Times the two in turn, and prints the medians as a row for run.py. `least` is the share of the library's speed that
/// the solution should reach on an H100.
inline void race(const char* job, const Work& solution, const char* library_name, const Work& library, double least) {
  // Scratch memory from cudaMallocAsync then stays in the pool from one round to the next.
  cudaMemPool_t pool;
  uint64_t keep = UINT64_MAX;
  must(cudaDeviceGetDefaultMemPool(&pool, 0));
  must(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));

  constexpr int kRounds = 11, kCalls = 10;
  std::vector<double> ours, theirs;
  for (int round = 0; round < kRounds; ++round) {
    theirs.push_back(microseconds_a_call(library, kCalls));
    ours.push_back(microseconds_a_call(solution, kCalls));
  }
  std::sort(ours.begin(), ours.end());
  std::sort(theirs.begin(), theirs.end());
  std::printf("%s\t%f\t%s\t%f\t%g\n", job, ours[kRounds / 2], library_name, theirs[kRounds / 2], least);
}
