// One multiprocessor's pipes and latencies, in its own cycles.
#pragma once

#include "measure.cuh"

__constant__ unsigned kZeros[64];
__device__ long long elapsed_cycles;

/// What an operation may use. Every word is 0.
struct Memories {
  unsigned* shared;
  unsigned* global;
};

// Each operation makes its next value from the last with one machine instruction.

struct FloatMultiplyAdd {
  using Value = float;
  __device__ static void apply(float& x, Memories) { asm volatile("fma.rn.f32 %0, %0, %0, 0f3f000000;" : "+f"(x)); }
};

struct DoubleMultiplyAdd {
  using Value = double;
  __device__ static void apply(double& x, Memories) { asm volatile("fma.rn.f64 %0, %0, %0, %0;" : "+d"(x)); }
};

struct IntegerMultiplyAdd {
  using Value = unsigned;
  __device__ static void apply(unsigned& x, Memories) { asm volatile("mad.lo.u32 %0, %0, %0, %0;" : "+r"(x)); }
};

struct Shift {
  using Value = unsigned;
  __device__ static void apply(unsigned& x, Memories) { asm volatile("shf.l.wrap.b32 %0, %0, %0, %0;" : "+r"(x)); }
};

struct Exponential {
  using Value = float;
  __device__ static void apply(float& x, Memories) { asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(x)); }
};

struct FourSums {
  float x, y = 0, z = 0, w = 0;

  __device__ FourSums(unsigned first = 0) : x(first) {}
  __device__ bool operator==(const FourSums& other) const { return x == other.x; }
};

struct ShortProduct {
  using Value = FourSums;
  __device__ static void apply(FourSums& d, Memories) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4}, {%4}, {%0, %1, %2, %3};"
                 : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
                 : "r"(threadIdx.x));
  }
};

/// Turing has only the short one, and so takes two instructions.
struct LongProduct {
  using Value = FourSums;
  __device__ static void apply(FourSums& d, [[maybe_unused]] Memories memory) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, "
        "{%0, %1, %2, %3};"
        : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
        : "r"(threadIdx.x));
#else
    for (int i = 0; i < 2; ++i) ShortProduct::apply(d, memory);
#endif
  }
};

struct Shuffle {
  using Value = unsigned;
  __device__ static void apply(unsigned& x, Memories) { x = __shfl_xor_sync(~0U, x, 1); }
};

template <class T>
__device__ T& at_byte(T* base, unsigned offset) {
  return *reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + offset);
}

struct SharedLoad {
  using Value = unsigned;
  __device__ static void apply(unsigned& x, Memories memory) {
    const auto base = static_cast<unsigned>(__cvta_generic_to_shared(memory.shared));
    asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(x) : "r"(base + x));
  }
};

struct ConstantLoad {
  using Value = unsigned;
  __device__ static void apply(unsigned& x, Memories) {
    asm volatile("{ .reg .u32 at; mov.u32 at, kZeros; add.u32 at, at, %0; ld.const.u32 %0, [at]; }" : "+r"(x));
  }
};

struct CachedLoad {
  using Value = unsigned;
  __device__ static void apply(unsigned& x, Memories memory) { x = __ldca(&at_byte(memory.global, x)); }
};

/// Lanes meet at one address in groups of this size.
template <int kLanes>
struct SharedAtomic {
  using Value = unsigned;
  __device__ static void apply(unsigned& x, Memories memory) {
    x = atomicMax(memory.shared + threadIdx.x % 32 / kLanes, x);
  }
};

struct Barrier {
  using Value = unsigned;
  __device__ static void apply(unsigned&, Memories) { __syncthreads(); }
};

constexpr int kRounds = 64;

template <class Operation, int kChains, int kLength>
__global__ void repeat(unsigned* zeros, int rounds) {
  __shared__ unsigned shared[32];
  shared[threadIdx.x % 32] = kZeros[threadIdx.x % 32];
  typename Operation::Value values[kChains];
  for (int chain = 0; chain < kChains; ++chain) values[chain] = zeros[threadIdx.x + chain];
  for (auto value : values) keep(value, zeros);
  __syncthreads();
  const long long start = clock64();
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kLength; ++i) Operation::apply(values[i % kChains], {shared, zeros});
  }
  for (auto value : values) keep(value, zeros);
  __syncthreads();
  if (threadIdx.x == 0) elapsed_cycles = clock64() - start;
}

/// Of one pass through a loop that holds `kLength` operations, in `kChains` chains that do not depend on each other.
template <class Operation, int kChains, int kLength>
double cycles_a_round(int threads) {
  const auto cycles = [&](int rounds) {
    return median_of_five([&] {
      repeat<Operation, kChains, kLength><<<1, threads>>>(reinterpret_cast<unsigned*>(scratch()), rounds);
      long long elapsed = 0;
      must(cudaMemcpyFromSymbol(&elapsed, elapsed_cycles, sizeof elapsed));
      return static_cast<double>(elapsed);
    });
  };
  return (cycles(2 * kRounds) - cycles(kRounds)) / kRounds;
}

/// Two lengths of loop are compared, so that the loop's own cost drops out.
template <class Operation, int kChains>
double cycles_an_operation(int threads) {
  return (cycles_a_round<Operation, kChains, 64>(threads) - cycles_a_round<Operation, kChains, 32>(threads)) / 32;
}

template <class Operation>
double latency() {
  return cycles_an_operation<Operation, 1>(32);
}

/// How long a warp's instruction holds a unit that all 32 warps share.
template <class Operation>
double shared_interval() {
  return cycles_an_operation<Operation, 4>(1024) / 32;
}

/// The same for a pipe, of which each of the four schedulers has its own.
template <class Operation>
double pipe_interval() {
  return shared_interval<Operation>() * 4;
}

/// Less the two halves of the address, which the loop also waits for.
inline double l1_latency() { return latency<CachedLoad>() - 2 * latency<Shift>(); }

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

/// With every multiprocessor busy.
inline double clock_gigahertz() {
  return 1 / nanoseconds_a_step(4'000'000, [](int cycles) { spin<<<multiprocessors(), 256>>>(cycles); });
}

inline void measure_multiprocessor() {
  report("fp32_interval", pipe_interval<FloatMultiplyAdd>());
  report("fp64_interval", pipe_interval<DoubleMultiplyAdd>());
  report("multiply_interval", pipe_interval<IntegerMultiplyAdd>());
  report("integer_interval", pipe_interval<Shift>());
  report("special_interval", pipe_interval<Exponential>());
  report("tensor_interval", pipe_interval<LongProduct>());
  report("tensor_short_interval", pipe_interval<ShortProduct>());
  report("constant_interval", shared_interval<ConstantLoad>());
  report("wavefront_interval", shared_interval<SharedLoad>());
  report("shuffle_interval", shared_interval<Shuffle>());
  report("shared_atomic_interval", shared_interval<SharedAtomic<4>>() / 4);
  const double barrier = latency<Barrier>();
  report("barrier_interval", (cycles_an_operation<Barrier, 1>(1024) - barrier) / 31);

  report("fp64_latency", latency<DoubleMultiplyAdd>());
  report("special_latency", latency<Exponential>());
  report("constant_latency", latency<ConstantLoad>());
  report("shared_latency", latency<SharedLoad>());
  report("l1_latency", l1_latency());
  report("barrier_latency", barrier);
  // The branch issues one cycle after the last of 32 operations, so it overlaps the wait for that one's result.
  report("branch_latency", cycles_a_round<FloatMultiplyAdd, 1, 32>(32) - 31 * latency<FloatMultiplyAdd>() - 1);
}
