// Kernels for the emulator's tests. A comment that starts with "at:" names its line for them.
#include <cuda_pipeline.h>

#include <cassert>
#include <cstdio>

#define KERNEL extern "C" __global__ void

__device__ int thread_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Memory errors.

KERNEL read_at(int* data, int* out, int index) { out[threadIdx.x] = data[threadIdx.x + index]; }  // at:read_at

KERNEL read_byte_at(char* data, int* out, int index) { out[0] = data[index]; }

KERNEL read_wide_at(int* data, int4* out, int index) { out[0] = *reinterpret_cast<int4*>(data + index); }

KERNEL shared_at(int* data, int* out, int index) {
  __shared__ int first[8], second[8];
  second[threadIdx.x] = first[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = first[index] + second[7 - threadIdx.x];
}

KERNEL local_at(int* data, int* out, int index) {
  int table[16];
  for (int i = 0; i < 16; ++i) table[i] = data[i];
  out[0] = table[index];
}

__constant__ int weights[4] = {5, 6, 7, 8};
KERNEL constant_at(int*, int* out, int index) { out[0] = weights[index]; }

// Races, and what only looks like one.

KERNEL reverse(int* data, int* out, int barrier) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];  // at:reverse_write
  if (barrier) __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // at:reverse_read
}

KERNEL reuse_tile(int* data, int* out, int second_barrier) {
  __shared__ int tile[64];
  int sum = 0;
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = data[round * 64 + threadIdx.x];
    __syncthreads();
    sum += tile[threadIdx.x] + tile[(threadIdx.x + 32) % 64];
    if (second_barrier) __syncthreads();
  }
  out[threadIdx.x] = sum;
}

KERNEL warp_tail(int* data, int* out, int synchronise) {
  __shared__ volatile int part[32];
  part[threadIdx.x] = data[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) {
    if (synchronise) __syncwarp();
    if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
  }
  if (threadIdx.x == 0) out[0] = part[0];
}

KERNEL half_warp_swap(int* data, int* out, int partner) {
  __shared__ int tile[32];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncwarp(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000);
  out[threadIdx.x] = tile[threadIdx.x ^ partner];
}

KERNEL shift_in_place(int* data, int*, int by) { data[thread_id()] = data[thread_id() + by] + 1; }

KERNEL add_to_total(int* data, int* out, int) { out[0] += data[threadIdx.x]; }

KERNEL add_neighbour(int* data, int*, int by) { data[thread_id()] += data[thread_id() + by]; }

KERNEL read_unsigned(int* data, int* out, int back) { out[0] = data[threadIdx.x - back]; }

KERNEL all_write(int*, int* out, int scale) { out[0] = 7 + scale * thread_id(); }

KERNEL neighbouring_bytes(int*, char* out, int shift) { out[thread_id() >> shift] = static_cast<char>(thread_id()); }

KERNEL count_then_read(int* data, int* out, int) {
  atomicAdd(data, 1);
  if (thread_id() == 63) out[0] = data[0];
}

KERNEL add_by_swapping(int* data, int* out, int) {
  int old = out[0], assumed;
  do {
    assumed = old;
    old = atomicCAS(out, assumed, assumed + data[thread_id()]);
  } while (old != assumed);
}

KERNEL look_back(int*, volatile int* out, int) {
  int before = 1;
  if (blockIdx.x > 0) {
    do before = out[blockIdx.x - 1];
    while (before == 0);
  }
  out[blockIdx.x] = 2 * before;
}

KERNEL add_to_volatile(int*, volatile int* out, int) { out[0] = out[0] + 1; }

KERNEL last_block_sums(int* data, int* out, int fence) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    data[1 + blockIdx.x] = blockIdx.x;
    if (fence == 1) __threadfence();
    if (fence == 2) __threadfence_block();
    last = atomicAdd(data, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x) atomicAdd(out, data[1 + threadIdx.x]);
}

KERNEL read_unwritten(int*, int* out, int index) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x + index];
}

KERNEL leave_early(int* data, int* out, int n) {
  __shared__ int tile[64];
  if (threadIdx.x >= n) return;
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[n - 1 - threadIdx.x];
}

// Waiting.

KERNEL locked_add(int* lock, volatile int* out, int) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  out[0] = out[0] + 1;
  __threadfence();
  atomicExch(lock, 0);
}

KERNEL wait_for_next_block(volatile int* flags, int* out, int) {
  if (blockIdx.x + 1 < gridDim.x) {
    while (flags[64 + blockIdx.x + 1] != -1) {  // at:spin
    }
    __threadfence();
  }
  out[blockIdx.x] = blockIdx.x + 1 < gridDim.x ? out[blockIdx.x + 1] + 1 : 0;
  __threadfence();
  flags[64 + blockIdx.x] = -1;
}

KERNEL read_again_and_again(volatile int* data, int* out, int times) {
  int sum = 0;
  for (int i = 0; i < times; ++i) sum += data[1];
  out[0] = sum;
}

KERNEL shuffle_from_two_branches(int* data, int* out, int) {
  if (threadIdx.x % 2) {
    out[threadIdx.x] = __shfl_xor_sync(~0u, data[threadIdx.x], 1);
  } else {
    out[threadIdx.x] = 100 + __shfl_sync(~0u, 2 * data[threadIdx.x], threadIdx.x + 1);
  }
}

KERNEL cross_purposes(int*, int* out, int) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 16);  // at:cross_purposes
  __syncthreads();
}

KERNEL producer_and_consumer(int* data, int* out, int) {
  __shared__ int tile[32];
  if (threadIdx.x >= 32) {
    tile[threadIdx.x - 32] = data[threadIdx.x];
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = tile[threadIdx.x];
  }
}

KERNEL count_at_barrier(int*, int* out, int n) { out[threadIdx.x] = __syncthreads_count(threadIdx.x < n); }

KERNEL copy_and_wait(int* data, int* out, int wait) {
  __shared__ int tile[32];
  __pipeline_memcpy_async(tile + threadIdx.x, data + threadIdx.x, sizeof(int));
  __pipeline_commit();
  if (wait) __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x];
}

KERNEL copy_in_bulk(int* data, int* out, int wait) {
  __shared__ alignas(16) int tile[200];
  __shared__ unsigned long long barrier;
  const auto to = unsigned(__cvta_generic_to_shared(tile)), at = unsigned(__cvta_generic_to_shared(&barrier));
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(at) : "memory");
  __syncthreads();
  if (threadIdx.x >= 32) {
    asm volatile(
        "{ .reg .pred p; elect.sync _|p, -1; @p mbarrier.arrive.expect_tx.shared.b64 _, [%2], 800;"
        "@p cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 800, [%2]; }" ::"r"(to),
        "l"(data), "r"(at)
        : "memory");
  }
  if (wait) {
    asm volatile("{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra L; }" ::"r"(at)
                 : "memory");
  }
  out[threadIdx.x] = tile[199 - threadIdx.x];
}

// Calls and endings.

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int negated(int n) { return -n; }
__device__ int (*functions[2])(int) = {fibonacci, negated};
KERNEL call_through_pointers(int*, int* out, int) { out[threadIdx.x] = functions[threadIdx.x % 2](threadIdx.x); }

__device__ __noinline__ int descend(int* data, int n) { return n == 0 ? 0 : data[descend(data, n - 1) & 1] + 1; }
KERNEL recurse(int* data, int* out, int depth) { out[0] = descend(data, depth); }

KERNEL either_space(int* data, int* out, int) {
  __shared__ int tile[32];
  int own[2] = {-1, -2};
  tile[threadIdx.x] = 100;
  int* volatile pointer = threadIdx.x % 3 == 0 ? tile + threadIdx.x : threadIdx.x % 3 == 1 ? data + 5 : own + 1;
  out[threadIdx.x] = *pointer;
}

KERNEL use_alloca(int*, int* out, int index) {
  int* volatile own = static_cast<int*>(alloca(4 * (index < 0 ? -index : 8)));
  for (int i = 0; i < 8; ++i) own[i] = fibonacci(i);
  out[threadIdx.x] = own[index + threadIdx.x];
}

KERNEL use_heap(int*, int* out, int free_first) {
  int* volatile block = static_cast<int*>(malloc(8));
  block[1] = 42;
  if (free_first) free(block);
  out[0] = block[1];
}

KERNEL print(int*, int*, int n) { printf("%d|%5.2f|%-3s|%llx|%c|%*d|100%%\n", n, 2.5, "ab", 1ull << 40, 'z', 3, 1); }

KERNEL insist(int*, int*, int n) { assert(threadIdx.x < n); }  // at:insist

KERNEL endless(int* data, int*, int) {
  while (true) atomicAdd(data, 1);
}

KERNEL use_tensor_cores(int*, int* out, int really) {
  if (!really) return;
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {%0, %1, %2, %3}, {%0, %1}, {%2, %3}, {%0, %1, %2, %3};"
               : "+r"(out[0]), "+r"(out[1]), "+r"(out[2]), "+r"(out[3]));  // at:tensor
}

// Enough work to be shared among cores.
KERNEL churn(int* data, int* out, int overlap) {
  int value = data[thread_id() % 64 * 3];
  for (int i = 0; i < 500; ++i) value = value * value + i;
  out[thread_id()] = value + out[thread_id() + overlap];
}
