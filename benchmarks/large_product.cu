// A textbook's tiled product, at a size that is too large to emulate whole in comfort.
#include <vector>

constexpr int kSide = 4096, kTile = 32;

__global__ void product(const float* a, const float* b, float* c, int side) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  const int row = blockIdx.y * kTile + threadIdx.y, col = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int base = 0; base < side; base += kTile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * side + base + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(base + threadIdx.y) * side + col];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  c[row * side + col] = sum;
}

int main() {
  std::vector<float> host(kSide * kSide, 1);
  const size_t bytes = host.size() * sizeof(float);
  float *a, *b, *c;
  for (float** matrix : {&a, &b, &c}) cudaMalloc(matrix, bytes);
  for (float* matrix : {a, b}) cudaMemcpy(matrix, host.data(), bytes, cudaMemcpyHostToDevice);
  product<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kTile)>>>(a, b, c, kSide);
  return cudaMemcpy(host.data(), c, bytes, cudaMemcpyDeviceToHost) != cudaSuccess;
}
