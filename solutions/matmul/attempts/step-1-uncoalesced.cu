// A thread for each element of c. Neighbouring lanes take neighbouring rows.
// score: 30
// fails: coalesced, tiles, wide, speed

__global__ void multiply(const float* a, const float* b, float* c, int m, int k, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  multiply<<<dim3((m + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(a, b, c, m, k, n);
}
