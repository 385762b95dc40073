// From sm_100 on, a lane can load and store 32 bytes at once.
struct __align__(32) Eight {
  float values[8];
};

__global__ void copy(const Eight* in, Eight* out) { out[threadIdx.x] = in[threadIdx.x]; }

int main() {
  Eight* both;
  cudaMallocManaged(&both, 64 * sizeof(Eight));
  for (int i = 0; i < 32 * 8; ++i) both[i / 8].values[i % 8] = i;
  copy<<<1, 32>>>(both, both + 32);
  cudaDeviceSynchronize();
  return both[63].values[7] == 255 ? 0 : 1;
}
