// What it costs to start a launch, and to start a block.
#pragma once

#include "multiprocessor.cuh"

__global__ void idle() {}

/// The launches queue up behind a kernel that spins, so that the host's speed does not show.
inline double launch_nanoseconds() {
  return nanoseconds_a_step(200, [](int launches) {
    spin<<<1, 1>>>(10'000'000);
    for (int i = 0; i < launches; ++i) idle<<<1, 32>>>();
  });
}

inline void measure_launches(double gigahertz) {
  report("launch_ns", launch_nanoseconds());
  report("block_start_ns", nanoseconds_a_step(1 << 17, [](int blocks) { idle<<<blocks, 32>>>(); }));

  // With all the shared memory, each block must wait for the last to leave its multiprocessor.
  const int shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  must(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
  const auto turnaround = [&](int threads) {
    const int blocks = multiprocessors();
    return gigahertz * nanoseconds_a_step(256, [&](int waves) { idle<<<waves * blocks, threads, shared>>>(); });
  };
  const double one_warp = turnaround(32);
  report("block_latency", one_warp);
  report("warp_start_interval", (turnaround(1024) - one_warp) / 31);
}
