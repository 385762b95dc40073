#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>

#include "grader/device/launch.hpp"

namespace warplab {

/// A launch of one of the kernels in kernels.cu, or of its twin in kernels.cl.
struct Workload {
  const char* kernel;
  device::Dim3 grid, block;
  int size;
  uint64_t bytes;  ///< Of the input, and of the output.
  uint32_t cores = 1;
  int launches = 1;
};

/// Times the launch alone: PoCL has compiled the kernel, and touched the buffers, before.
void run_on_pocl(benchmark::State& state, const Workload& work);

}  // namespace warplab
