// </code></pre></div><script>document.title = "ran"</script><img src="missing.png" onerror="document.title = 'ran'">
// The kernels' names are markup too: turn<script> and sweep<img>.
struct script;
struct img;

template <class Tag>
__global__ void turn(const int* in, int* out, int rows, int cols) {
  __shared__ int tile[32][32];
  const int row = blockIdx.y * 32, col = blockIdx.x * 32, x = threadIdx.x, y = threadIdx.y;
  if (row + y < rows && col + x < cols) tile[x][y] = in[(row + y) * cols + col + x];  // <b>&amp;</b>
  __syncthreads();
  if (row + y < rows && col + x < cols) out[(col + x) * rows + row + y] = tile[x][y];  // "><iframe>
}

template <class Tag>
__global__ void sweep(const int* in, int* out, int offset) {
  out[threadIdx.x] = in[threadIdx.x + offset];
}

// The grid rounds down, so that ragged edges are never written. It also has a bank conflict and strided stores.
void transpose(const int* in, int* out, int rows, int cols) {
  turn<script><<<dim3(max(1, cols / 32), max(1, rows / 32)), dim3(32, 32)>>>(in, out, rows, cols);
}

int main() {
  int *in, *out;
  cudaMalloc(&in, 64 * 64 * sizeof(int));
  cudaMalloc(&out, 64 * 64 * sizeof(int));
  transpose(in, out, 64, 64);
  for (int offset = 0; offset <= 16; ++offset) sweep<img><<<1, 256>>>(in, out, offset);
  return cudaDeviceSynchronize();
}
