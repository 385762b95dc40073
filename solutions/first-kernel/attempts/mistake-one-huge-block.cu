// A thread for each element, all in one block. A block has at most 1,024.
// score: 0
// fails: correct
// says: 1,024

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* out, int n) {
  const int threads = n;
  const int blocks = (n + threads - 1) / threads;
  add_kernel<<<blocks, threads>>>(a, b, out, n);
}
