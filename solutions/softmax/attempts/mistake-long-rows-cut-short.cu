// What does not fit in registers is left out of the sum.
// score: 0
// fails: correct

constexpr int kThreads = 256, kEach = 16, kKept = kThreads * kEach;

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

  // Beyond the row's end a thread keeps minus infinity, which changes neither the maximum nor the sum.
  float kept[kEach], largest = -INFINITY;
  for (int i = 0; i < kEach; ++i) kept[i] = i * kThreads + t < cols ? in[i * kThreads + t] : -INFINITY;
  for (int i = 0; i < kEach; ++i) largest = fmaxf(largest, kept[i]);
  for (int col = kKept + t; col < cols; col += kThreads) largest = fmaxf(largest, in[col]);
  largest = across_block(largest, maxima, [](float a, float b) { return fmaxf(a, b); });

  float sum = 0;
  for (int i = 0; i < kEach; ++i) sum += kept[i] = expf(kept[i] - largest);
  float scale = 1 / across_block(sum, sums, [](float a, float b) { return a + b; });

  for (int i = 0; i < kEach; ++i)
    if (i * kThreads + t < cols) out[i * kThreads + t] = kept[i] * scale;
  for (int col = kKept + t; col < cols; col += kThreads) out[col] = expf(in[col] - largest) * scale;
}

void softmax(const float* in, float* out, int rows, int cols) { softmax_rows<<<rows, kThreads>>>(in, out, cols); }
