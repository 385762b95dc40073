// DRAM's latency, which grows with the bytes that are in flight, and the speed of a plain copy.
#pragma once

#include "l2.cuh"

__device__ inline unsigned any_bits(unsigned value) { return value; }
__device__ inline unsigned any_bits(uint2 value) { return value.x | value.y; }
__device__ inline unsigned any_bits(uint4 value) { return value.x | value.y | value.z | value.w; }

/// Each step's address depends on the zeros that the last one loaded, so exactly `kLoads` a thread are in flight.
template <class T, int kLoads, bool kStores>
__global__ void stream(const T* in, T* out, int steps, unsigned advance) {
  unsigned at = thread_index();
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    T values[kLoads];
    unsigned zero = 0;
    for (int i = 0; i < kLoads; ++i) values[i] = in[at + i * thread_count()];
    for (int i = 0; i < kLoads; ++i) {
      if (kStores) out[at + i * thread_count()] = values[i];
      zero |= any_bits(values[i]);
    }
    at += advance + zero;
  }
  keep(at + 12346, out);
}

template <class T, int kLoads, bool kStores>
double nanoseconds_a_round_trip(double bytes_read, bool stays = false) {
  constexpr int kBlock = 64;
  const int blocks = std::max(1, static_cast<int>(bytes_read / (sizeof(T) * kLoads * kBlock) + 0.5));
  const unsigned advance = kBlock * blocks * kLoads;
  const int steps = static_cast<int>(std::min<size_t>(kScratchBytes / 4 / (advance * sizeof(T)), 1 << 16));
  return nanoseconds_a_step(steps, [&](int count) {
    stream<T, kLoads, kStores><<<blocks, kBlock>>>(reinterpret_cast<T*>(scratch()),
                                                   reinterpret_cast<T*>(scratch() + kScratchBytes / 2), count,
                                                   stays ? 0 : advance);
  });
}

/// With the narrowest loads that let the card hold so many bytes in flight.
template <bool kStores>
double loaded_latency(double bytes_read) {
  const double each = bytes_read / resident_threads();
  if (each <= 4) return nanoseconds_a_round_trip<unsigned, 1, kStores>(bytes_read);
  if (each <= 8) return nanoseconds_a_round_trip<uint2, 1, kStores>(bytes_read);
  if (each <= 16) return nanoseconds_a_round_trip<uint4, 1, kStores>(bytes_read);
  return nanoseconds_a_round_trip<uint4, 4, kStores>(bytes_read);
}

/// The points are those of device::kDramLoads: the bytes that DRAM's nominal rate moves in 8 ns, 16 ns and so on.
template <bool kStores>
void report_curve(const char* figure, double loop_nanoseconds) {
  const double bytes_a_nanosecond =
      2e-6 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  std::printf("%s = [", figure);
  for (int load = 8; load <= 2048; load *= 2) {
    const double in_flight = load * bytes_a_nanosecond;
    std::printf("%.4g%s", loaded_latency<kStores>(kStores ? in_flight / 2 : in_flight) - loop_nanoseconds,
                load < 2048 ? ", " : "]\n");
  }
}

/// Each thread uses one word of a line that no other uses, in no order.
template <bool kStores>
__global__ void scatter(unsigned* memory, int steps) {
  constexpr unsigned kLines = kScratchBytes / sizeof(unsigned) / kLineWords;
  unsigned sum = 0;
  for (int step = 0; step < steps; ++step) {
    // Each of these steps maps the lines onto themselves.
    unsigned line = (thread_index() + step * thread_count()) * 0x9e3779b1 % kLines;
    line = (line ^ line >> 11) * 0x85ebca6b % kLines;
    if (kStores) memory[line * kLineWords] = 0;
    if (!kStores) sum += memory[line * kLineWords];
  }
  keep(sum, memory);
}

template <bool kStores>
double nanoseconds_a_lone_word() {
  const int blocks = resident_threads() / 256, steps = (1 << 21) / resident_threads();
  const auto run = [&](int count) { scatter<kStores><<<blocks, 256>>>(reinterpret_cast<unsigned*>(scratch()), count); };
  return nanoseconds_a_step(steps, run) / resident_threads();
}

inline void measure_dram(double gigahertz) {
  const double loop = nanoseconds_a_round_trip<unsigned, 1, false>(0, /*stays=*/true) - l1_latency() / gigahertz;
  report_curve<false>("dram_read_ns", loop);
  report_curve<true>("dram_copy_ns", loop);
  report("dram_lone_read_ns", nanoseconds_a_lone_word<false>());
  report("dram_lone_write_ns", nanoseconds_a_lone_word<true>());
  constexpr size_t kBytes = 256 << 20;
  const double copy = nanoseconds_a_step(4, [](int copies) {
    for (int i = 0; i < copies; ++i) must(cudaMemcpyAsync(scratch() + kBytes, scratch(), kBytes, cudaMemcpyDefault));
  });
  report("copy_gigabytes", 2 * kBytes / copy);
}
