// Every block works on the first 256 elements.
// score: 0
// fails: correct

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  int i = threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* out, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  add_kernel<<<blocks, threads>>>(a, b, out, n);
}
