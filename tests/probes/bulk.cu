// Bulk stores and reductions, and the instructions that only advise the caches.
//
// No counter of L1 sees the copy engine. So the table has the sectors that reached L2, for stores and atomics together.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "probe.cuh"

constexpr int kBlocks = 4, kThreads = 256, kWords = 4096;

__device__ unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void publish_tile() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
}

// Two tiles take turns, so each store may still be reading while the other tile is filled.
__global__ void store_in_turns(const uint32_t* in, uint32_t* out, int shift) {
  __shared__ __align__(128) uint32_t tiles[2][kThreads];
  for (int turn = 0; turn < 3; ++turn) {
    const int first = (blockIdx.x * 3 + turn) * kThreads;
    if (threadIdx.x == 0) asm volatile("cp.async.bulk.wait_group.read 1;" ::: "memory");
    __syncthreads();
    tiles[turn % 2][threadIdx.x] = in[first + threadIdx.x] + turn;
    publish_tile();
    if (threadIdx.x != 0) continue;
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(out + first + shift),
                 "r"(shared_address(tiles[turn % 2])), "r"(kThreads * 4)
                 : "memory");
    asm volatile("cp.async.bulk.commit_group;");
  }
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

// Each block combines one tile with what is there already.
#define REDUCTIONS(X)   \
  X(add_u32, "add.u32") \
  X(min_s32, "min.s32") \
  X(max_u64, "max.u64") \
  X(add_u64, "add.u64") \
  X(inc_u32, "inc.u32") \
  X(dec_u32, "dec.u32") \
  X(and_b32, "and.b32") \
  X(or_b64, "or.b64")   \
  X(xor_b32, "xor.b32") \
  X(add_f32, "add.f32") \
  X(add_f64, "add.f64") \
  X(add_f16, "add.noftz.f16") X(max_f16, "max.f16") X(add_bf16, "add.noftz.bf16") X(min_bf16, "min.bf16")
#define DEFINE(name, form)                                                                                     \
  __global__ void name(const uint32_t* in, uint32_t* out, int) {                                               \
    __shared__ __align__(128) uint32_t tile[kThreads];                                                         \
    const int i = blockIdx.x * kThreads + threadIdx.x;                                                         \
    const uint32_t mask = threadIdx.x < 64 ? 0x80ff80ff : 0xbfffffff; /* Some subnormal, and no NaN. */        \
    tile[threadIdx.x] = in[i] & mask;                                                                          \
    out[i] = in[i + 2048] & mask;                                                                              \
    asm volatile("fence.proxy.async;" ::: "memory");                                                           \
    __syncthreads();                                                                                           \
    if (threadIdx.x != 0) return;                                                                              \
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." form " [%0], [%1], %2;" ::"l"(out + i), \
                 "r"(shared_address(tile)), "r"(kThreads * 4)                                                  \
                 : "memory");                                                                                  \
    asm volatile("cp.async.bulk.commit_group;");                                                               \
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");                                                  \
  }
REDUCTIONS(DEFINE)

// Every block adds into the same words, which is no race.
__global__ void add_together(const uint32_t* in, uint32_t* out, int) {
  __shared__ __align__(128) uint32_t tile[kThreads];
  tile[threadIdx.x] = in[blockIdx.x * kThreads + threadIdx.x];
  publish_tile();
  if (threadIdx.x != 0) return;
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], %2;" ::"l"(out),
               "r"(shared_address(tile)), "r"(kThreads * 4)
               : "memory");
  asm volatile("cp.async.bulk.commit_group;");
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

__global__ void with_policies(const uint32_t* in, uint32_t* out, int) {
  __shared__ __align__(128) uint32_t tile[kThreads];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  uint64_t keep, pass;
  uint32_t a, b, old;
  asm("createpolicy.fractional.L2::evict_last.L2::evict_unchanged.b64 %0, 0.5;" : "=l"(keep));
  asm("createpolicy.range.global.L2::evict_first.b64 %0, [%1], 1024, 4096;" : "=l"(pass) : "l"(in));
  asm volatile("ld.global.L2::cache_hint.u32 %0, [%1], %2;" : "=r"(a) : "l"(in + i), "l"(keep));
  asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.L2::256B.u32 %0, [%1], %2;"
               : "=r"(b)
               : "l"(in + 2 * i), "l"(pass));
  asm volatile("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 4, %2;" ::"r"(shared_address(tile + threadIdx.x)),
               "l"(in + i + 1), "l"(pass)
               : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  asm volatile("st.global.L2::cache_hint.u32 [%0], %1, %2;" ::"l"(out + i), "r"(a + b + tile[threadIdx.x]), "l"(keep));
  asm volatile("atom.global.add.L2::cache_hint.u32 %0, [%1], %2, %3;"
               : "=r"(old)
               : "l"(out + 1024 + i), "r"(a), "l"(keep));
  asm volatile("red.global.add.L2::cache_hint.u32 [%0], %1, %2;" ::"l"(out + 2048 + i), "r"(b + old), "l"(pass));
}

__global__ void with_advice(const uint32_t* in, uint32_t* out, int which) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (which == 0) asm volatile("prefetch.global.L1 [%0];" ::"l"(in + i));
  if (which == 1) asm volatile("prefetch.global.L2 [%0];" ::"l"(in + i));
  if (which == 2) asm volatile("prefetch.global.L2::evict_last [%0];" ::"l"(in + i));
  if (which == 3) asm volatile("prefetchu.L1 [%0];" ::"l"(in + blockIdx.x));
  if (which == 4) asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(in + i / 32 * 32));
  if (which == 5 && threadIdx.x == 0) asm volatile("cp.async.bulk.prefetch.L2.global [%0], 1024;" ::"l"(in + i));
  if (which == 6 && i % 32 == 0) asm volatile("discard.global.L2 [%0], 128;" ::"l"(out + i) : "memory");
  __syncthreads();
  out[i] = in[i] + which;
}

using Kernel = void (*)(const uint32_t*, uint32_t*, int);

int main() {
  const uint32_t* const in = device_array<uint32_t>(kWords, UINT32_MAX);
  uint32_t* const out = device_array<uint32_t>(kWords, 1);
  const auto run = [&](const char* name, Kernel kernel, int argument = 0) {
    kernel<<<kBlocks, kThreads>>>(in, out, argument);
    finish(name, argument, out, kWords * 4);
  };
  for (const int shift : {0, 4, 8}) run("store_in_turns", store_in_turns, shift);
#define RUN(name, form) run(#name, name);
  REDUCTIONS(RUN)
  run("add_together", add_together);
  run("with_policies", with_policies);
  for (int which = 0; which < 7; ++which) run("with_advice", with_advice, which);
}
