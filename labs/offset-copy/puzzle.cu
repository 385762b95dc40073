// The launch from the puzzle, then the same copy at every offset from 0 to 16.
//
//   warplab profile labs/offset-copy/puzzle.cu

#include <cstdio>

__global__ void copy(const double* in, double* out, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + offset;
  out[i] = in[i];
}

int main() {
  constexpr int kCount = 32 * 1000, kLargestOffset = 16;  // A thousand warps, to make the counts easy to divide.
  constexpr size_t kBytes = (kCount + kLargestOffset) * sizeof(double);
  double *in, *out;
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  cudaMemset(in, 0, kBytes);

  copy<<<1, 128>>>(in, out, 0);
  std::printf("Launch 1 is the puzzle's: one block of 128 threads.\n");
  for (int offset = 0; offset <= kLargestOffset; ++offset) copy<<<kCount / 128, 128>>>(in, out, offset);
  std::printf("Launches 2 to %d are 1,000 warps at offsets 0 to %d.\n", kLargestOffset + 2, kLargestOffset);
  return cudaDeviceSynchronize() != cudaSuccess;
}
