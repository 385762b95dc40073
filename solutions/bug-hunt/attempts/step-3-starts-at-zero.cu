// The sum no longer goes on top of whatever out held. Square cases are now right.
// score: 0
// fails: correct

constexpr int kTile = 16;

// Each block works out one kTile x kTile square of out, and each thread one element of that.
__global__ void multiply(const float* in, const float* weights, float* out, int rows, int depth, int cols) {
  __shared__ float in_tile[kTile][kTile], weight_tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * kTile + x;
  int row = blockIdx.y * kTile + y;

  float sum = 0;
  for (int start = 0; start < depth; start += kTile) {
    // Each thread brings one element of each tile. Where a tile hangs over the edge, it is filled with zeros.
    in_tile[y][x] = row < rows && start + x < depth ? in[row * depth + start + x] : 0;
    weight_tile[y][x] = start + y < depth && col < cols ? weights[(start + y) * cols + col] : 0;
    __syncthreads();

    for (int k = 0; k < kTile; ++k) sum += in_tile[y][k] * weight_tile[k][x];
    __syncthreads();
  }
  if (row < rows && col < cols) out[row * cols + col] = sum;
}

// A block for each row.
__global__ void add_bias(const float* bias, float* out, int cols) {
  int row = blockIdx.x, col = threadIdx.x;
  out[row * cols + col] += bias[col];
}

int tiles(int length) { return (length + kTile - 1) / kTile; }

void layer(const float* in, const float* weights, const float* bias, float* out, int rows, int depth, int cols) {
  dim3 grid(tiles(rows), tiles(cols));
  dim3 block(kTile, kTile);
  multiply<<<grid, block>>>(in, weights, out, rows, depth, cols);
  add_bias<<<rows, cols>>>(bias, out, cols);
}
