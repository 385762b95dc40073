// Each block owns 1,024 elements. Blocks inside the range copy pairs with no test; those at its ends copy singly.
// score: 100

constexpr int kThreads = 128, kPairsEach = 4, kChunk = 2 * kThreads * kPairsEach;

__global__ void copy_chunks(const double* in, double* out, int begin, int end) {
  int first = blockIdx.x * kChunk;
  if (first >= begin && first + kChunk <= end) {
    double2 held[kPairsEach];
    for (int k = 0; k < kPairsEach; ++k)
      held[k] = reinterpret_cast<const double2*>(in + first)[k * kThreads + threadIdx.x];
    for (int k = 0; k < kPairsEach; ++k) reinterpret_cast<double2*>(out + first)[k * kThreads + threadIdx.x] = held[k];
    return;
  }
  for (int i = first + threadIdx.x; i < min(first + kChunk, end); i += kThreads)
    if (i >= begin) out[i] = in[i];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  copy_chunks<<<(offset + n + kChunk - 1) / kChunk, kThreads>>>(in, out, offset, offset + n);
}
