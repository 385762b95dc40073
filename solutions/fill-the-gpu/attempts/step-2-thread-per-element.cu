// A thread an element fills any card, and every warp queues at the same address.
// score: 80
// fails: few-atomics, speed

__global__ void sum_each(const unsigned* in, int n, unsigned* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

void sum(const unsigned* in, int n, unsigned* total) { sum_each<<<(n + 255) / 256, 256>>>(in, n, total); }
