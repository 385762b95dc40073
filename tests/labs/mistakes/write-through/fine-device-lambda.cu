// score: 100
//
// A lambda that is written in host code and runs in a kernel.

template <class F>
__global__ void each(size_t n, F f) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) f(i);
}
void copy_halves(int* r, int count) {
  each<<<(count + 15) / 16, 256>>>(
      size_t(count) * 16, [=] __device__(size_t i) { r[i / 16 * 32 + i % 16] = r[i / 16 * 32 + 16 + i % 16]; });
}
