// A thread for each byte, and an atomic in global memory for each. The whole card queues at 256 words.
// score: 30
// fails: private-bins, few-atomics, wide-loads, parallel, speed

__global__ void count(const unsigned char* in, unsigned* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[in[i]], 1);
}

void histogram(const unsigned char* in, unsigned* bins, int n) { count<<<(n + 255) / 256, 256>>>(in, bins, n); }
