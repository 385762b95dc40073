// Kernels whose threads meet through atomics, fences and flags. They take what those of test_kernels.cu take.

#define KERNEL extern "C" __global__ void

// 0 for no fence, 1 for the block and 2 for the device.
__device__ void fence(int scope) {
  if (scope == 1) __threadfence_block();
  if (scope == 2) __threadfence();
}

__device__ int warp_id() { return (blockIdx.x * blockDim.x + threadIdx.x) / 32; }

// The digits of `fences` are the scopes of the release and of the acquire.
KERNEL hand_over(int* data, int* flag, int fences) {
  if (threadIdx.x % 32 != 0) return;
  if (warp_id() == 0) {
    data[0] = 7;
    fence(fences / 10);
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    fence(fences % 10);
    flag[1] = data[0];
  }
}

// Only the first warp's acquire has the given scope, and in the usual order it has nothing to acquire.
KERNEL first_holder_fences(volatile int* data, int* lock, int scope) {
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  fence(warp_id() == 0 ? scope : 2);
  data[0] = 5 + warp_id();
  __threadfence();
  atomicExch(lock, 0);
}

// The even lanes fail the first test, and half of the others the second. The else branch is too long to be predicated.
KERNEL fails_either_test(int* data, int* out, int number) {
  if (threadIdx.x % 2 != 0 && data[threadIdx.x] < number) {
    out[threadIdx.x] = data[32 + threadIdx.x] / number;
  } else {
    out[32 + threadIdx.x] = number / data[64 + threadIdx.x];
  }
  __syncthreads();
}

KERNEL lock_without_fences(int* data, int* lock, int) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  data[0] += 1;
  atomicExch(lock, 0);
}

KERNEL write_after_unlock(volatile int* data, int* lock, int) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  lock[1 + blockIdx.x] = data[0];
  __threadfence();
  atomicExch(lock, 0);
  if (blockIdx.x == 0) data[0] = 9;
}

KERNEL unlock_by_volatile_store(int* data, int* lock, int) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  data[0] += 1;
  __threadfence();
  *static_cast<volatile int*>(lock) = 0;
}

KERNEL scoped_add(int*, int* out, int narrow_blocks) {
  if (blockIdx.x < narrow_blocks) {
    atomicAdd_block(out, 1);
  } else {
    atomicAdd(out, 1);
  }
}

KERNEL volatile_beside_atomic(int*, int* out, int) {
  __threadfence();
  if (blockIdx.x == 0) atomicExch(out, 1);
  if (blockIdx.x == 1) *static_cast<volatile int*>(out) = 2;
}

KERNEL volatile_update(int*, volatile int* out, int) {
  __threadfence();
  while (out[1] != 0) {
  }
  out[0] += 1;
}

// One lane tells the others where to stop, with nothing between the store and the loads.
KERNEL share_a_bound(int* data, int* out, int) {
  __shared__ volatile int bound;
  if (threadIdx.x == 0) bound = data[100];
  const int end = bound;
  for (int i = threadIdx.x; i < end; i += 32) out[i] = data[i];
}

// The first thread of a block polls for all of them.
KERNEL poll_for_block(int*, volatile int* flag, int) {
  __shared__ int raised;
  if (blockIdx.x == 1 && threadIdx.x == 0) flag[0] = 1;
  if (blockIdx.x == 1) return;
  do {
    __syncthreads();
    if (threadIdx.x == 0) raised = flag[0];
    __syncthreads();
  } while (!raised);
}

KERNEL reset_ticket(int*, int* out, int winner) {
  if (atomicAdd(out, 1) == winner) out[0] = 0;
}

KERNEL relay(int* data, int* step, int middle_scope) {
  if (threadIdx.x % 32 != 0 || warp_id() == 3) return;
  while (atomicAdd(step, 0) != warp_id()) {
  }
  if (warp_id() == 0) data[0] = 5;
  fence(warp_id() == 0 ? 1 : warp_id() == 1 ? middle_scope : 2);
  if (warp_id() == 2) step[1] = data[0];
  atomicAdd(step, 1);
}

// Two warps write, and one thread releases. `barrier` is 0 for none, 1 for a named one and 2 for an mbarrier.
KERNEL barrier_then_release(int* data, int* out, int barrier) {
  __shared__ unsigned long long object;
  const auto at = unsigned(__cvta_generic_to_shared(&object));
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(at) : "memory");
  __syncthreads();
  if (threadIdx.x >= 64) {
    __syncthreads();
    return;
  }
  data[blockIdx.x * 64 + threadIdx.x] = 1;
  if (barrier == 1) asm volatile("bar.sync 1, 64;" ::: "memory");
  if (barrier == 2) {
    asm volatile(
        "{ .reg .pred p; mbarrier.arrive.shared.b64 _, [%0];"
        "L: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra L; }" ::"r"(at)
        : "memory");
  }
  if (threadIdx.x == 0) {
    int ticket;
    asm volatile("atom.add.acq_rel.gpu.s32 %0, [%1], 1;" : "=r"(ticket) : "l"(out) : "memory");
    for (int i = 0; ticket == gridDim.x - 1 && i < gridDim.x * 64; ++i) out[1] += data[i];
  }
  __syncthreads();
}

KERNEL one_lane_releases(int* data, int* flag, int synchronise) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = 1;
    if (synchronise) __syncwarp();
    if (threadIdx.x == 0) __threadfence(), atomicExch(flag, 1);
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {
    }
    __threadfence();
    flag[1] = data[31];
  }
}

KERNEL fence_as_barrier(int* data, int* out, int) {
  if (threadIdx.x == 0) atomicAdd(out, 1);
  __threadfence();
  data[blockIdx.x * 32 + threadIdx.x] = out[0];
}

// Orders.

KERNEL lose_update(int*, int* out, int) {
  const int old = atomicAdd(out, 0);  // at:lose_read
  atomicExch(out, old + 1);           // at:lose_write
  atomicAdd(out + 1, 1);
}

KERNEL count_threads(int* data, int* out, int) {
  atomicAdd(out, 1);
  atomicAdd(out + 1, data[threadIdx.x]);
}

KERNEL add_floats(int*, float* out, int) { atomicAdd(out, 0.1F * threadIdx.x); }

KERNEL add_and_cap(int*, unsigned* out, int) {
  atomicAdd(out, 1);
  atomicMin(out, 9);
}

KERNEL add_in_two_widths(int*, unsigned long long* out, int) {
  atomicAdd(out, ~0U);
  atomicAdd(reinterpret_cast<unsigned*>(out), 1);
}

KERNEL count_round(int*, unsigned* out, int) { atomicInc(out, threadIdx.x); }

KERNEL count_and_fence(int*, int* out, int) {
  atomicAdd(out, 1);
  __threadfence();
}

KERNEL draw_tickets(int* data, int* out, int) {
  if (threadIdx.x % 32 == 0) out[1 + atomicAdd(out, 1)] = warp_id();
}

KERNEL chain(int* data, volatile int* out, int) {
  if (blockIdx.x > 0) {
    while (out[blockIdx.x - 1] == 0) {
    }
    __threadfence();
  }
  data[blockIdx.x] = blockIdx.x > 0 ? data[blockIdx.x - 1] + 2 : 0;
  __threadfence();
  out[blockIdx.x] = 1;
}

KERNEL grid_barrier(int* data, int* out, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    const int next = data[(blockIdx.x + 1) % gridDim.x];
    for (int half = 1; half >= 0; --half) {
      __syncthreads();
      if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(out, 1);
        while (*static_cast<volatile int*>(out) < (2 * round - half) * gridDim.x) {
        }
        __threadfence();
      }
      __syncthreads();
      if (half == 1 && threadIdx.x == 33) data[blockIdx.x] = next;
    }
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) out[1] = data[0];
}

KERNEL wait_for_ever(int*, int* out, int) {
  while (atomicAdd(out, 0) == 0) {
  }
}

// Barriers and copies.

KERNEL two_barriers(int* data, int* out, int first_lanes) {
  if (threadIdx.x < first_lanes) {
    data[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = data[threadIdx.x] * 3;
  } else {
    __syncthreads();
    out[threadIdx.x + 64] = data[0] / 7;
  }
}

KERNEL copy_part(int* data, int* out, int bytes) {
  __shared__ int4 tile[32];
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(unsigned(__cvta_generic_to_shared(tile + threadIdx.x))),
      "l"(data + 4 * threadIdx.x), "r"(threadIdx.x == 31 ? bytes : 16));
  asm volatile("cp.async.wait_all;" ::: "memory");
  reinterpret_cast<int4*>(out)[threadIdx.x] = tile[threadIdx.x];
}

KERNEL store_in_bulk(int*, int* out, int first) {
  __shared__ alignas(16) int tile[128];
  tile[threadIdx.x] = threadIdx.x + 1;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x != 0) return;
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;"
      "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::"l"(out + first),
      "r"(unsigned(__cvta_generic_to_shared(tile)))
      : "memory");
}
