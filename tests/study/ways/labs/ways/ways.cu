// Each kernel takes a value from `in` to `out` in another way. All are for 64 elements and one block, or two.
#include <cuda_pipeline.h>

#include <cstdio>

__constant__ int scale[2];

__global__ void copy(const int* in, int* out, int n) {
  if (threadIdx.x < n) out[threadIdx.x] = in[threadIdx.x];  // at:copy
}

__global__ void through_tile(const int* in, int* out) {
  __shared__ int tile[8][9];
  tile[threadIdx.x / 8][threadIdx.x % 8] = in[threadIdx.x];  // at:fill
  __syncthreads();
  out[threadIdx.x] = 3 * tile[threadIdx.x % 8][threadIdx.x / 8] - scale[1];  // at:drain
}

__global__ void by_shuffles(const int* in, int* out) {
  int sum = in[threadIdx.x];
  for (int by = 2; by > 0; by /= 2) sum += __shfl_down_sync(~0U, sum, by);
  out[threadIdx.x] = sum;
}

__device__ __noinline__ int second_of(int a, int b, int which) { return which ? b : a; }

__global__ void through_local_and_call(const int* in, int* out, int n) {
  int own[16];
  for (int i = 0; i < 16; ++i) own[i] = in[i];
  out[threadIdx.x] = second_of(own[0], own[(threadIdx.x + n) % 16], n);
}

__global__ void count(const int* in, int* out) { atomicAdd(&out[threadIdx.x % 4], in[threadIdx.x]); }

__global__ void by_async_copy(const int* in, int* out) {
  __shared__ int stage[128];
  for (int k = 0; k < 2; ++k) {
    __pipeline_memcpy_async(&stage[threadIdx.x + 64 * k], &in[(threadIdx.x + 1 + k) % 64], 4);  // at:async
    __pipeline_commit();
  }
  __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = stage[64 + (threadIdx.x + 1) % 64];
}

__global__ void reverse(const int* from, int* halfway) { halfway[threadIdx.x] = from[63 - threadIdx.x]; }
__global__ void gather(const int* in, int* out) { out[threadIdx.x] = in[in[threadIdx.x]]; }
__global__ void warp_sum(const int* in, int* out) { out[threadIdx.x] = __reduce_add_sync(~0U, in[threadIdx.x]); }
__global__ void every_block(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + blockIdx.x + 1; }

__global__ void reuses_tile(const int* in, int* out, int rounds) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = in[threadIdx.x] + round;  // at:refill
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // at:use
  }
  out[threadIdx.x] = sum;
}

__global__ void no_barrier(const int* in, int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];        // at:put
  out[threadIdx.x] = tile[63 - threadIdx.x];  // at:get
}

__global__ void one_too_far(const int* src, int* out, int n) {
  if (threadIdx.x <= n) {  // at:guard
    out[threadIdx.x % n] = src[threadIdx.x];
  }
}

__global__ void by_vectors(const int* in, int* out) {
  const int4 four = reinterpret_cast<const int4*>(in)[threadIdx.x];
  reinterpret_cast<int4*>(out)[threadIdx.x] = make_int4(four.x, four.z, four.y, four.w);
}

__global__ void twice(const int* in, int* out) {
  __shared__ int part[64];
  part[threadIdx.x] = in[threadIdx.x] + in[(threadIdx.x + 1) % 64];
  __syncthreads();
  out[threadIdx.x] = part[threadIdx.x] + part[(threadIdx.x + 1) % 64];
}

__global__ void first_block_clears(const int* in, int* out) {
  if (blockIdx.x == 0) atomicExch(&out[threadIdx.x], 0);
  if (blockIdx.x == 1) atomicAdd(&out[threadIdx.x], in[threadIdx.x]);
}

__global__ void padded(const int* in, int* out) {
  __shared__ int row[64];
  row[threadIdx.x] = threadIdx.x == 40 ? in[0] : 0;
  __syncthreads();
  int sum = 0, most = 0;
  for (int k = 0; k < 64; ++k) sum += row[k];
  for (int k = 0; k < 3; ++k) most = max(most, in[k]);
  out[threadIdx.x] = threadIdx.x == 0 ? sum : most;
}

__global__ void never_waits(const int* in, int* out) {
  __shared__ int stage[64];
  __pipeline_memcpy_async(&stage[threadIdx.x], &in[threadIdx.x], 4);  // at:unawaited
  __syncthreads();
  out[threadIdx.x] = stage[threadIdx.x];
}

__global__ void scatter(const int* in, int* out) { out[in[3] / 64] = 7; }

__global__ void fill_by_x(const int* in, int* out) {
  if (blockIdx.y == 0 && blockIdx.x * 32 + threadIdx.x < 64)
    out[blockIdx.x * 32 + threadIdx.x] = in[blockIdx.x * 32 + threadIdx.x] - 1;
}
__global__ void add_one(int* out) { out[threadIdx.x] += 1; }

__global__ void never_runs() {}

__device__ int element_of(const int* array, int index) { return array[index]; }
__global__ void through_helper(const int* in, int* out) {
  out[threadIdx.x] = element_of(in, threadIdx.x + 1);  // at:helper
}

void run(const int* in, int* out, int n, int way) {
  static int calls_of_19 = 0;
  const int weights[] = {0, 5};
  int* scratch;
  cudaMalloc(&scratch, 512);
  cudaMemcpyToSymbol(scale, weights, sizeof weights);
  printf("way %d with %d\n", way, n);
  switch (way) {
    case 1: through_tile<<<1, 64>>>(in, out); break;
    case 2: by_shuffles<<<1, 64>>>(in, out); break;
    case 3: through_local_and_call<<<1, 64>>>(in, out, n); break;
    case 4:
      cudaMemset(out, 0, 256);
      count<<<1, 64>>>(in, out);
      break;
    case 5: by_async_copy<<<1, 64>>>(in, out); break;
    case 6:
      reverse<<<1, 64>>>(in, scratch);
      copy<<<1, 64>>>(scratch, out, n);
      break;
    case 7: gather<<<1, 64>>>(in, out); break;
    case 8: warp_sum<<<1, 64>>>(in, out); break;
    case 9: copy<<<1, 64>>>(in, out, n - 1); break;
    case 10: copy<<<1, 32>>>(in, out, n); break;
    case 11: every_block<<<2, 64>>>(in, out); break;
    case 12: reuses_tile<<<1, 64>>>(in, out, n / 32); break;
    case 13: no_barrier<<<1, 64>>>(in, out); break;
    case 14: one_too_far<<<1, 96>>>(in, out, n); break;
    case 15: by_vectors<<<1, 16>>>(in, out); break;
    case 16: copy<<<1, 64>>>(scratch, out, n); break;
    case 17: twice<<<1, 64>>>(in, out); break;
    case 18: first_block_clears<<<2, 64>>>(in, out); break;
    case 19: copy<<<1, 64>>>(in, out, calls_of_19++ == 0 ? n : 0); break;
    case 20: copy<<<1, 64>>>(in, out, n - 1); break;
    case 21: padded<<<1, 64>>>(in, out); break;
    case 22: never_waits<<<1, 64>>>(in, out); break;
    case 23:
      cudaMemcpy(scratch, weights, 2, cudaMemcpyHostToDevice);
      reverse<<<1, 64>>>(scratch, out);
      break;
    case 24: scatter<<<1, 1>>>(in, out); break;
    case 25:
      fill_by_x<<<dim3(1, 2), dim3(32, 1, 1)>>>(in, out);  // at:swapped
      add_one<<<1, 64>>>(out);
      break;
    case 26: through_helper<<<1, 64>>>(in, out); break;
    case 27:
      never_runs<<<n / 128, 128>>>();  // at:empty
      break;
    default: copy<<<1, 64>>>(in, out, n);
  }
  cudaFree(scratch);
}
