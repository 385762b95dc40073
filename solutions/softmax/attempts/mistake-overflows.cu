// The formula as it is written, with no maximum.
// score: 0
// fails: correct, one-pass
// says: arithmetic that overflows

constexpr int kWarps = 4;

__global__ void softmax_rows(const float* in, float* out, int rows, int cols) {
  int row = blockIdx.x * kWarps + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  in += row * cols;
  out += row * cols;

  float sum = 0;
  for (int col = lane; col < cols; col += 32) sum += expf(in[col]);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);

  float scale = 1 / sum;
  for (int col = lane; col < cols; col += 32) out[col] = expf(in[col]) * scale;
}

void softmax(const float* in, float* out, int rows, int cols) {
  softmax_rows<<<(rows + kWarps - 1) / kWarps, 32 * kWarps>>>(in, out, rows, cols);
}
