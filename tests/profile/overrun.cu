// The last block has no guard, so 84 threads run off the end of each buffer.
__global__ void centre(const float* x, const float* mean, float* y, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i] - mean[i / width];
}

float* zeros(int count) {
  float* buffer;
  cudaMalloc(&buffer, count * sizeof(float));
  cudaMemset(buffer, 0, count * sizeof(float));
  return buffer;
}

int main() {
  centre<<<3, 128>>>(zeros(300), zeros(10), zeros(300), 30);
  return cudaDeviceSynchronize();
}
