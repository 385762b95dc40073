// No shared memory: each thread computes a patch of 8 x 4 outputs from 16-byte loads. The filter is an argument.
// score: 100

constexpr int kTall = 8;

struct Filter {
  float weight[7][7];
};

// Four pixels from a column that is a multiple of 4, with zeros outside the image.
__device__ float4 load_quad(const float* in, int row, int col, int rows, int cols) {
  if (row < 0 || row >= rows || col < 0 || col >= cols) return {};
  const float* at = in + row * cols + col;
  if (cols % 4 == 0) return *reinterpret_cast<const float4*>(at);
  return {at[0], col + 1 < cols ? at[1] : 0, col + 2 < cols ? at[2] : 0, col + 3 < cols ? at[3] : 0};
}

__global__ void convolve_patches(const float* __restrict__ in, Filter filter, float* __restrict__ out, int rows,
                                 int cols) {
  int col = 4 * (blockIdx.x * blockDim.x + threadIdx.x), row = kTall * (blockIdx.y * blockDim.y + threadIdx.y);
  if (row >= rows || col >= cols) return;

  float sum[kTall][4] = {};
#pragma unroll
  for (int r = 0; r < kTall + 6; ++r) {
    float4 a = load_quad(in, row + r - 3, col - 4, rows, cols), b = load_quad(in, row + r - 3, col, rows, cols),
           c = load_quad(in, row + r - 3, col + 4, rows, cols);
    float pixel[10] = {a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z};
#pragma unroll
    for (int y = 0; y < kTall; ++y) {
      if (r - y < 0 || r - y > 6) continue;
      for (int x = 0; x < 4; ++x)
        for (int j = 0; j < 7; ++j) sum[y][x] += filter.weight[r - y][j] * pixel[x + j];
    }
  }
#pragma unroll
  for (int y = 0; y < kTall; ++y) {
    if (row + y >= rows) break;
    float* at = out + (row + y) * cols + col;
    if (cols % 4 == 0) {
      *reinterpret_cast<float4*>(at) = make_float4(sum[y][0], sum[y][1], sum[y][2], sum[y][3]);
    } else {
      for (int x = 0; x < 4; ++x)
        if (col + x < cols) at[x] = sum[y][x];
    }
  }
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  Filter filter;
  memcpy(&filter, host_filter, sizeof filter);
  dim3 blocks((cols + 127) / 128, (rows + 4 * kTall - 1) / (4 * kTall));
  convolve_patches<<<blocks, dim3(32, 4)>>>(in, filter, out, rows, cols);
}
