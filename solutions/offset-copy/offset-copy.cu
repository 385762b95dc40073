// Each thread copies an aligned pair of doubles, 16 bytes, and each warp starts on a 128-byte line.
// score: 100

constexpr int kThreads = 256;

__global__ void copy_pairs(const double* in, double* out, int line_start, int begin, int end) {
  int i = line_start + 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= begin && i + 1 < end) {
    *reinterpret_cast<double2*>(out + i) = *reinterpret_cast<const double2*>(in + i);
  } else {
    // A pair at either end may be only half inside the range.
    if (i >= begin && i < end) out[i] = in[i];
    if (i + 1 >= begin && i + 1 < end) out[i + 1] = in[i + 1];
  }
}

void offset_copy(const double* in, double* out, int n, int offset) {
  int line_start = offset - offset % 16;
  int pairs = (offset + n - line_start + 1) / 2;
  copy_pairs<<<(pairs + kThreads - 1) / kThreads, kThreads>>>(in, out, line_start, offset, offset + n);
}
