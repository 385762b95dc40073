// One copy, with the same requests and sectors every time, on grids of different sizes. Why does the speed differ?
//
//   warplab profile labs/fill-the-gpu/puzzle.cu
//
// Add --device t4 or --device a100 for another card.

__global__ void copy(const float* in, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = in[i];
}

int main() {
  constexpr int kCount = 1 << 22;
  constexpr int kGrids[] = {48, 192, 528, 1056, 1057, 2112};
  float *in, *out;
  cudaMalloc(&in, kCount * sizeof(float));
  cudaMalloc(&out, kCount * sizeof(float));
  cudaMemset(in, 0, kCount * sizeof(float));

  for (int blocks : kGrids) copy<<<blocks, 256>>>(in, out, kCount);
  return cudaDeviceSynchronize() != cudaSuccess;
}
