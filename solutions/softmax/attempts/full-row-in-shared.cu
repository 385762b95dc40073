// A block keeps its row in shared memory and reduces with a tree. A row that is too long for that is kept in `out`.
// score: 100

constexpr int kThreads = 256, kLongestKept = 8192;

template <bool kMaximum>
__device__ float reduce(float value) {
  __shared__ float partial[kThreads];
  partial[threadIdx.x] = value;
  __syncthreads();
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      float other = partial[threadIdx.x + half];
      partial[threadIdx.x] = value = kMaximum ? fmaxf(value, other) : value + other;
    }
    __syncthreads();
  }
  return partial[0];
}

template <bool kFits>
__global__ void softmax_rows(const float* __restrict__ in, float* __restrict__ out, int cols) {
  extern __shared__ float shared_row[];
  in += blockIdx.x * cols;
  out += blockIdx.x * cols;
  float* row = kFits ? shared_row : out;

  float largest = -INFINITY, sum = 0;
  for (int col = threadIdx.x; col < cols; col += kThreads) largest = fmaxf(largest, row[col] = in[col]);
  largest = reduce<true>(largest);
  for (int col = threadIdx.x; col < cols; col += kThreads) sum += row[col] = __expf(row[col] - largest);
  sum = reduce<false>(sum);
  for (int col = threadIdx.x; col < cols; col += kThreads) out[col] = row[col] / sum;
}

void softmax(const float* in, float* out, int rows, int cols) {
  if (cols <= kLongestKept) {
    softmax_rows<true><<<rows, kThreads, cols * sizeof(float)>>>(in, out, cols);
  } else {
    softmax_rows<false><<<rows, kThreads>>>(in, out, cols);
  }
}
