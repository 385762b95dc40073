// Set c to the product of a and b, where a is m x k, b is k x n and c is m x n.
// All are row-major, in device memory and 256-byte aligned. Each side is from 1 to 4,096. c does not start as zeros.
//
// Handout: warplab read matmul      Grade: warplab check matmul

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int k, int n) {
  // TODO: compute this thread's share of c.
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  const dim3 threads(32, 8);
  const dim3 blocks((m + threads.x - 1) / threads.x, (n + threads.y - 1) / threads.y);
  matmul_kernel<<<blocks, threads>>>(a, b, c, m, k, n);
}
