// Kernels for shortcuts_test.cpp. Each looks as if work could be left out, at a place where it cannot.

#define KERNEL(name) extern "C" __global__ void name(int* data, int* out, int number)

KERNEL(indices) {
  const int by_launch = number * gridDim.x, by_block = blockIdx.x * 1000, by_thread = threadIdx.x * 3;
  out[blockIdx.x * blockDim.x + threadIdx.x] = by_launch + by_block + by_thread;
}

KERNEL(divides_if_it_may) {
  if (number != 0) out[threadIdx.x] = 1000 / number + 1000 % number;
}

KERNEL(rereads_a_tile) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  int sum = 0;
#pragma unroll 1
  for (int round = 0; round < 40; ++round) {
    sum += *static_cast<volatile int*>(&tile[(threadIdx.x + round) % 64]);
    if (round == number && threadIdx.x == 63) tile[round] = 0;
  }
  out[threadIdx.x] = sum;
}

KERNEL(walks_off_a_tile) {
  __shared__ int tile[256];
  for (int i = threadIdx.x; i < 256; i += 32) tile[i] = data[i];
  __syncthreads();
  int sum = 0;
#pragma unroll 1
  for (int row = 0; row < number; ++row) sum += tile[row * 32 + threadIdx.x];
  out[threadIdx.x] = sum;
}

KERNEL(skips_a_row) {
  __shared__ int tile[256];
  for (int row = 0; row < 8; ++row) {
    if (row != number || blockIdx.x == 0) tile[row * 32 + threadIdx.x] = data[threadIdx.x];
  }
  __syncthreads();
  int sum = 0;
#pragma unroll 1
  for (int row = 0; row < 8; ++row) sum += tile[row * 32 + (threadIdx.x ^ 1)];
  out[blockIdx.x * 32 + threadIdx.x] = sum;
}

KERNEL(walks_off_a_buffer) {
  int sum = 0;
#pragma unroll 1
  for (int row = 0; row < number; ++row) sum += data[row * blockDim.x + threadIdx.x];
  out[threadIdx.x] = sum;
}

// Twice over, each thread takes 21 steps of `number` from near the middle of `data`, and leaves its sums in `out`.
KERNEL(strides) {
  int sum = 0;
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
#pragma unroll 1
    for (int i = 0; i < 21; ++i) {
      sum += data[1001 + round + threadIdx.x + i * number];
      out[(round * 21 + i) * blockDim.x + threadIdx.x] = sum;
    }
  }
}
