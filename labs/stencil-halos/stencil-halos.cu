// For i from 0 to n - 1, set out[i] to 1 * in[i - 3] + 2 * in[i - 2] + ... + 7 * in[i + 3].
// in[0] and out[0] are in device memory and 256-byte aligned. Exactly in[-3] to in[n + 2] may be read. n >= 1.
// The inputs are such that every order of summation gives the same bits.
//
// Handout: warplab read stencil-halos      Grade: warplab check stencil-halos

__global__ void stencil_kernel(const float* in, float* out, int n) {
  // TODO: compute this thread's share of the outputs.
}

void stencil(const float* in, float* out, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  stencil_kernel<<<blocks, threads>>>(in, out, n);
}
