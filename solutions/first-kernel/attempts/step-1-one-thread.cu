// The loop that a CPU would run, on one thread of the GPU.
// score: 30
// fails: coalesced, parallel, speed

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* out, int n) { add_kernel<<<1, 1>>>(a, b, out, n); }
