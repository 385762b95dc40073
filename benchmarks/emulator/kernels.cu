// The emulator's workloads. Each takes an input, an output and a size.

extern "C" __global__ void offset_copy(const double* in, double* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i + 1] = in[i + 1];
}

extern "C" __global__ void padded_transpose(const int* in, int* out, int side) {
  __shared__ int tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  if (x < side && y < side) tile[threadIdx.y][threadIdx.x] = in[y * side + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  if (x < side && y < side) out[y * side + x] = tile[threadIdx.x][threadIdx.y];
}

extern "C" __global__ void tiled_product(const float* in, float* out, int side) {
  __shared__ float a[32][32], b[32][32];
  int row = blockIdx.y * 32 + threadIdx.y, col = blockIdx.x * 32 + threadIdx.x;
  float sum = 0;
  for (int base = 0; base < side; base += 32) {
    a[threadIdx.y][threadIdx.x] = in[row * side + base + threadIdx.x];
    b[threadIdx.y][threadIdx.x] = in[(base + threadIdx.y) * side + col];
    __syncthreads();
    for (int k = 0; k < 32; ++k) sum += a[threadIdx.y][k] * b[k][threadIdx.x];
    __syncthreads();
  }
  out[row * side + col] = sum;
}

extern "C" __global__ void reduction(const unsigned* in, unsigned* out, int n) {
  __shared__ unsigned part[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

extern "C" __global__ void one_thread(const float* in, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] += in[i];
}
