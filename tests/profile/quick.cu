// Launches whose blocks are alike, differ along an edge, and differ everywhere; and some that must run whole.
#include <cstdio>

constexpr int kSide = 2500, kTile = 16, kTiles = (kSide + kTile - 1) / kTile;

__global__ void alike(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

__global__ void edged(const float* in, float* out) {
  __shared__ float tile[kTile][kTile];
  const int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = x < kSide && y < kSide ? in[y * kSide + x] : 0;
  __syncthreads();
  if (x < kSide && y < kSide) out[y * kSide + x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void triangular(const float* in, float* out) {
  if (blockIdx.x > blockIdx.y) return;
  float sum = 0;
  for (unsigned k = 0; k <= blockIdx.x / 16; ++k) sum += in[k * kSide + threadIdx.x];
  out[(blockIdx.y * gridDim.x + blockIdx.x) * 32 + threadIdx.x] = sum;
}

__global__ void in_turn(unsigned* turn) {
  while (atomicAdd(turn, 0) != blockIdx.x) {
  }
  atomicAdd(turn, 1);
}

int main() {
  float *in, *out;
  unsigned *turn, turns = 0;
  cudaMalloc(&in, sizeof(float) * kSide * kSide);
  cudaMalloc(&out, sizeof(float) * kSide * kSide);
  cudaMalloc(&turn, sizeof turns);
  cudaMemset(in, 0, sizeof(float) * kSide * kSide);
  cudaMemset(turn, 0, sizeof turns);
  alike<<<20000, 256>>>(in, out);
  edged<<<dim3(kTiles, kTiles), dim3(kTile, kTile)>>>(in, out);
  triangular<<<dim3(256, 256), 32>>>(in, out);
  alike<<<40, 256>>>(in, out);
  in_turn<<<6000, 1>>>(turn);
  cudaMemcpy(&turns, turn, sizeof turns, cudaMemcpyDeviceToHost);
  std::printf("%u turns\n", turns);
}
