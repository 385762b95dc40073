// Its author wrote a careful tiled transpose, and the counters say that it is not coalesced. Why?
//
//   warplab profile labs/transpose/puzzle.cu

constexpr int kSide = 512;

__global__ void transpose_simple(const int* in, int* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * kSide + x] = in[x * kSide + y];
}

// This is the puzzle's kernel, faults and all. It would not pass the lab.
__global__ void transpose_tiled(const int* in, int* out) {
  __shared__ float tile[32][33];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * 32 + y) * kSide + blockIdx.x * 32 + x];
  __syncthreads();
  out[(blockIdx.x * 32 + y) * kSide + blockIdx.y * 32 + x] = tile[x][y];
}

int main() {
  constexpr size_t kBytes = kSide * kSide * sizeof(int);
  int *in, *out;
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  cudaMemset(in, 0, kBytes);
#ifdef TILED
  transpose_tiled<<<dim3(kSide / 32, kSide / 32), dim3(32, 32)>>>(in, out);
#else
  transpose_simple<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(in, out);
#endif
  return cudaDeviceSynchronize() != cudaSuccess;
}
