// A kernel for each part of the formula, with a thread for each row.
// score: 30
// fails: coalesced, one-pass, speed
// says: 32.0 sectors per request

__global__ void find_maxima(const float* in, float* maxima, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float largest = -INFINITY;
  for (int col = 0; col < cols; ++col) largest = fmaxf(largest, in[row * cols + col]);
  maxima[row] = largest;
}

__global__ void find_sums(const float* in, const float* maxima, float* sums, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float largest = maxima[row], sum = 0;
  for (int col = 0; col < cols; ++col) sum += expf(in[row * cols + col] - largest);
  sums[row] = sum;
}

__global__ void normalise(const float* in, const float* maxima, const float* sums, float* out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float largest = maxima[row], scale = 1 / sums[row];
  for (int col = 0; col < cols; ++col) out[row * cols + col] = expf(in[row * cols + col] - largest) * scale;
}

void softmax(const float* in, float* out, int rows, int cols) {
  float *maxima, *sums;
  cudaMalloc(&maxima, rows * sizeof(float));
  cudaMalloc(&sums, rows * sizeof(float));
  int threads = 128, blocks = (rows + threads - 1) / threads;
  find_maxima<<<blocks, threads>>>(in, maxima, rows, cols);
  find_sums<<<blocks, threads>>>(in, maxima, sums, rows, cols);
  normalise<<<blocks, threads>>>(in, maxima, sums, out, rows, cols);
  cudaFree(maxima);
  cudaFree(sums);
}
