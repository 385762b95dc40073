// The threads of one block take neighbouring elements, and move along the arrays together.
// score: 60
// fails: parallel, speed

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* out, int n) { add_kernel<<<1, 256>>>(a, b, out, n); }
