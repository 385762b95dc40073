// The L2 cache: its latency, its rates for each size of request, how much of it is usable, and its atomics.
#pragma once

#include <cmath>

#include "launches.cuh"

constexpr unsigned kLineWords = 32;

enum class Use { load, store, add_integer, add_float };

/// Each group of `kWords` lanes uses that many words at the start of a line. Lines come in scrambled order.
template <Use kUse, int kWords>
__global__ void use_lines(unsigned* memory, unsigned line_mask, int steps) {
  unsigned sum = 0;
  const unsigned first = scrambled(thread_index() / kWords) >> 8;
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
    unsigned* word = memory + ((first + step * 4099) & line_mask) * kLineWords + threadIdx.x % kWords;
    if (kUse == Use::load) sum += __ldcg(word);
    if (kUse == Use::store) __stcg(word, 0);
    if (kUse == Use::add_integer) atomicAdd(word, threadIdx.x >> 10);
    if (kUse == Use::add_float) atomicAdd(reinterpret_cast<float*>(word), 0.0F);
  }
  keep(sum, memory);
}

template <Use kUse, int kWords>
double nanoseconds_a_line(int threads, int block, unsigned lines, int steps = 128) {
  auto* memory = reinterpret_cast<unsigned*>(scratch());
  const auto run = [&](int count) { use_lines<kUse, kWords><<<threads / block, block>>>(memory, lines - 1, count); };
  return nanoseconds_a_step(steps, run) / (threads / kWords);
}

/// One warp on each multiprocessor, and each load waits for the last.
template <bool kThroughL1>
__global__ void chase_lines(unsigned* memory, unsigned line_mask, int steps) {
  unsigned line = scrambled(blockIdx.x) >> 8;
  for (int step = 0; step < steps; ++step) {
    const unsigned* word = memory + (line & line_mask) * kLineWords + threadIdx.x;
    line += 4099 + (kThroughL1 ? __ldca(word) : __ldcg(word));
  }
  keep(line, memory);
}

/// The same loop is timed on a line in L1, whose latency is known, so that the loop's own cost drops out.
inline double l2_latency(unsigned lines, double l1_nanoseconds) {
  auto* memory = reinterpret_cast<unsigned*>(scratch());
  const auto far = [&](int steps) { chase_lines<false><<<multiprocessors(), 32>>>(memory, lines - 1, steps); };
  const auto near = [&](int steps) { chase_lines<true><<<multiprocessors(), 32>>>(memory, 0, steps); };
  return nanoseconds_a_step(2048, far) - nanoseconds_a_step(2048, near) + l1_nanoseconds;
}

/// Reads each line once. From one launch to the next, a line falls to another multiprocessor.
__global__ void sweep(uint4* memory, unsigned count, unsigned shift) {
  unsigned sum = 0;
#pragma unroll 4
  for (unsigned i = thread_index(); i < count; i += thread_count()) {
    const uint4 value = __ldcg(memory + (i ^ shift));
    sum += value.x + value.y + value.z + value.w;
  }
  keep(sum, memory);
}

/// The size at which repeated sweeps go at a speed halfway between L2's and DRAM's. A line that is read from the far
/// half of the cache is held in both, so this is less than the whole.
inline double sweep_share(double launch_nanoseconds) {
  constexpr unsigned kPiece = 1 << 12;
  const auto time_a_byte = [&](double share) {
    const auto count =
        static_cast<unsigned>(share * attribute(cudaDevAttrL2CacheSize) / sizeof(uint4)) / kPiece * kPiece;
    const double pass = nanoseconds_a_step(32, [&](int passes) {
      spin<<<1, 1>>>(1'000'000);
      for (int i = 0; i < passes; ++i) {
        sweep<<<resident_threads() / 256, 256>>>(reinterpret_cast<uint4*>(scratch()), count, i * 1792 % kPiece);
      }
    });
    return (pass - launch_nanoseconds) / count;
  };
  const double halfway = (time_a_byte(0.35) + time_a_byte(3)) / 2;
  double share = 0.375;
  while (share < 0.99 && time_a_byte(share) < halfway) share += 0.025;
  return share;
}

/// Every warp adds to one word in each of `places` places, `spacing` bytes apart. Lane 0 alone, by an address that the
/// compiler cannot see to be the warp's, so that nothing is combined on the way.
template <class T>
__global__ void add_to_few(T* memory, unsigned places, unsigned spacing, int steps) {
  if (threadIdx.x % 32 != 0) return;
  for (int step = 0; step < steps; ++step) {
    atomicAdd(memory + ((thread_index() / 32 + step) & (places - 1)) * spacing / sizeof(T), T(threadIdx.x >> 10));
  }
}

template <class T>
double nanoseconds_an_atomic(unsigned places, unsigned spacing) {
  const int blocks = multiprocessors();
  const auto run = [&](int steps) {
    add_to_few<<<blocks, 256>>>(reinterpret_cast<T*>(scratch()), places, spacing, steps);
  };
  return nanoseconds_a_step(128, run) / (blocks * 8);
}

inline void measure_l2(double gigahertz) {
  // A quarter of the cache or less, so that every access hits.
  unsigned lines = 1;
  while (lines * 8 * 128 <= static_cast<unsigned>(attribute(cudaDevAttrL2CacheSize))) lines *= 2;
  const int all = resident_threads();
  report("l2_latency_ns", l2_latency(lines, l1_latency() / gigahertz));
  report("l2_sweep_share", sweep_share(launch_nanoseconds()));

  report("l2_read_sector_ns", nanoseconds_a_line<Use::load, 1>(all, 256, lines));
  report("l2_read_line_ns", nanoseconds_a_line<Use::load, 32>(all, 256, lines, 1024));
  report("l2_write_sector_ns", nanoseconds_a_line<Use::store, 1>(all, 256, lines));
  report("l2_write_line_ns", nanoseconds_a_line<Use::store, 32>(all, 256, lines, 1024));
  report("port_read_sector_interval", gigahertz * nanoseconds_a_line<Use::load, 1>(1024, 1024, lines));
  report("port_read_line_interval", gigahertz * nanoseconds_a_line<Use::load, 32>(1024, 1024, lines, 1024));
  report("port_write_sector_interval", gigahertz * nanoseconds_a_line<Use::store, 1>(1024, 1024, lines));
  report("port_write_line_interval", gigahertz * nanoseconds_a_line<Use::store, 32>(1024, 1024, lines, 1024));

  report("atomic_sector_ns", nanoseconds_a_line<Use::add_integer, 1>(all, 256, lines, 32));
  report("atomic_line_ns", nanoseconds_a_line<Use::add_integer, 32>(all, 256, lines, 256));
  const double slice = nanoseconds_an_atomic<unsigned>(1, 0);
  report("atomic_slice_ns", slice);
  report("atomic_float_ns", nanoseconds_an_atomic<float>(1, 0));
  // Atomics on a run of sectors go faster than on one by the number of slices that the run covers.
  constexpr unsigned kRun = 4096;
  const double bytes = kRun * nanoseconds_an_atomic<unsigned>(kRun / 32, 32) / slice;
  report("slice_bytes", std::max(32.0, std::exp2(std::round(std::log2(bytes)))));
}
