// A block goes along its row three times, and the caches serve most of the repeats.
// score: 60
// fails: one-pass

constexpr int kThreads = 256;

// Gives every thread the combination of all the block's values.
template <class Combine>
__device__ float across_block(float value, float* of_warp, Combine combine) {
  for (int step = 16; step > 0; step /= 2) value = combine(value, __shfl_xor_sync(~0u, value, step));
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < kThreads / 32; ++warp) value = combine(value, of_warp[warp]);
  return value;
}

__global__ void softmax_rows(const float* __restrict__ in, float* __restrict__ out, int cols) {
  __shared__ float maxima[kThreads / 32], sums[kThreads / 32];
  int t = threadIdx.x;
  in += blockIdx.x * cols;
  out += blockIdx.x * cols;

  float largest = -INFINITY;
  for (int col = t; col < cols; col += kThreads) largest = fmaxf(largest, in[col]);
  largest = across_block(largest, maxima, [](float a, float b) { return fmaxf(a, b); });

  float sum = 0;
  for (int col = t; col < cols; col += kThreads) sum += expf(in[col] - largest);
  float scale = 1 / across_block(sum, sums, [](float a, float b) { return a + b; });

  for (int col = t; col < cols; col += kThreads) out[col] = expf(in[col] - largest) * scale;
}

void softmax(const float* in, float* out, int rows, int cols) { softmax_rows<<<rows, kThreads>>>(in, out, cols); }
