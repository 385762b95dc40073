// One, two and three reads for each output. Why do they cost 1, 3 and 5 transactions a warp?
//
//   warplab profile labs/stencil-halos/puzzle.cu

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void one_read(const float* in, float* out) {
  int i = position();
  out[i] = in[i];
}

__global__ void two_reads(const float* in, float* out) {
  int i = position();
  out[i] = in[i] + in[i + 1];
}

__global__ void three_reads(const float* in, float* out) {
  int i = position();
  out[i] = in[i - 1] + in[i] + in[i + 1];
}

int main() {
  constexpr int kCount = 32 * 1000;  // A thousand warps, to make the counts easy to divide.
  constexpr int kMargin = 32;        // A whole line on each side, so that in[0] stays aligned.
  constexpr size_t kPaddedBytes = (kMargin + kCount + kMargin) * sizeof(float);
  float *padded, *out;
  cudaMalloc(&padded, kPaddedBytes);
  cudaMalloc(&out, kCount * sizeof(float));
  cudaMemset(padded, 0, kPaddedBytes);

  const float* in = padded + kMargin;
  one_read<<<kCount / 128, 128>>>(in, out);
  two_reads<<<kCount / 128, 128>>>(in, out);
  three_reads<<<kCount / 128, 128>>>(in, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
