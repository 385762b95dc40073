// Launches that are kept out of the model's development: kernels as applications have them. Only their total error is
// looked at. Write a new set if one of these is ever used to mend the model.
#include "timing.cuh"

__global__ void saxpy(float a, const float* x, float* y, int n) {
  if (thread_index() < n) y[thread_index()] += a * x[thread_index()];
}

__global__ void triad(const double* a, const double* b, double* c, int n) {
  for (int i = thread_index(); i < n; i += thread_count()) c[i] = a[i] + 3 * b[i];
}

struct Particle {
  float x, y, z, vx, vy, vz;
};

__global__ void move_records(Particle* particles) {
  Particle& p = particles[thread_index()];
  p.x += p.vx, p.y += p.vy, p.z += p.vz;
}

__global__ void move_arrays(float* fields, int n) {
  for (int axis = 0; axis < 3; ++axis) fields[axis * n + thread_index()] += fields[(axis + 3) * n + thread_index()];
}

__global__ void grey(const unsigned char* rgb, unsigned char* out) {
  const unsigned char* pixel = rgb + 3 * thread_index();
  out[thread_index()] = 0.21f * pixel[0] + 0.72f * pixel[1] + 0.07f * pixel[2];
}

__global__ void sobel(const unsigned char* in, unsigned char* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  const auto at = [&](int dy, int dx) { return int{in[(y + dy) * n + x + dx]}; };
  const int across = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  const int down = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  out[y * n + x] = fminf(255, sqrtf(across * across + down * down + 1));
}

__global__ void life(const unsigned* in, unsigned* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int around = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) around += in[(y + dy + n) % n * n + (x + dx + n) % n] & 1;
  }
  out[y * n + x] = around == 3 || (around == 4 && (in[y * n + x] & 1));
}

template <class T>
__global__ void jacobi(const T* in, T* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = T(0.25) * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

template <bool Marching>
__global__ void heat(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  for (int z = Marching ? 1 : blockIdx.z + 1; z < (Marching ? n - 1 : blockIdx.z + 2); ++z) {
    const int i = (z * n + y) * n + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
  }
}

__global__ void pool(const float* in, float* out, int n) {
  const int x = thread_index() % (n / 2), y = thread_index() / (n / 2);
  const float* corner = in + 2 * y * n + 2 * x;
  out[thread_index()] = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[n], corner[n + 1]));
}

__global__ void gelu(const float* in, float* out) {
  const float x = in[thread_index()] * 0.25f - 1;
  out[thread_index()] = 0.5f * x * (1 + tanhf(0.79788f * (x + 0.044715f * x * x * x)));
}

__global__ void layer_norm(const float* in, float* out, int cols) {
  __shared__ float sums[8], squares[8];
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  float sum = 0, square = 0;
  for (int i = threadIdx.x; i < cols; i += 256) sum += in[i], square += in[i] * in[i];
  sum = warp_sum(sum), square = warp_sum(square);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum, squares[threadIdx.x / 32] = square;
  __syncthreads();
  sum = square = 0;
  for (int w = 0; w < 8; ++w) sum += sums[w], square += squares[w];
  const float mean = sum / cols, scale = rsqrtf(square / cols - mean * mean + 1e-5f);
  for (int i = threadIdx.x; i < cols; i += 256) out[i] = (in[i] - mean) * scale;
}

template <int Lanes, bool Transposed>
__global__ void matrix_vector(const float* matrix, const float* x, float* y, int n) {
  const int row = thread_index() / Lanes;
  float sum = 0;
  for (int k = thread_index() % Lanes; k < n; k += Lanes) sum += matrix[Transposed ? k * n + row : row * n + k] * x[k];
  if (Lanes > 1) sum = warp_sum(sum);
  if (thread_index() % Lanes == 0) y[row] = sum;
}

// Rows have 8 to 39 entries, in places 40 apart.
template <int Lanes>
__global__ void sparse_rows(const float* values, const unsigned* columns, const float* x, float* y, unsigned mask) {
  const int row = thread_index() / Lanes, end = row * 40 + 8 + columns[row] % 32;
  float sum = 0;
  for (int k = row * 40 + thread_index() % Lanes; k < end; k += Lanes) sum += values[k] * x[columns[k] & mask];
  if (Lanes > 1) sum = warp_sum(sum);
  if (thread_index() % Lanes == 0) y[row] = sum;
}

__global__ void sparse_banded(const float* values, const unsigned* columns, const float* x, float* y, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k) {
    const int entry = k * thread_count() + thread_index();
    sum += values[entry] * x[thread_index() + columns[entry] % 512];
  }
  y[thread_index()] = sum;
}

__device__ void attract(float4 self, float4 other, float3& force) {
  const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
  const float near = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), pull = other.w * near * near * near;
  force.x += dx * pull, force.y += dy * pull, force.z += dz * pull;
}

template <bool Tiled>
__global__ void bodies(const float4* in, float3* out, int n) {
  __shared__ float4 tile[128];
  const float4 self = in[thread_index()];
  float3 force{};
  for (int base = 0; base < n; base += 128) {
    if (Tiled) __syncthreads(), tile[threadIdx.x] = in[base + threadIdx.x], __syncthreads();
    for (int k = 0; k < 128; ++k) attract(self, Tiled ? tile[k] : in[base + k], force);
  }
  out[thread_index()] = force;
}

template <class T>
__global__ void mandelbrot(unsigned* out, int n, int most) {
  const int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y;
  const T cx = T(3) * px / n - 2, cy = T(3) * py / n - T(1.5);
  T x = 0, y = 0;
  int steps = 0;
  for (; steps < most && x * x + y * y < 4; ++steps) {
    const T next = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next;
  }
  out[py * n + px] = steps;
}

__global__ void options(const float* prices, const float* strikes, float* calls, float* puts) {
  const float price = prices[thread_index()] + 10, strike = strikes[thread_index()] + 10, years = 0.1f * strike;
  const float spread = 0.3f * sqrtf(years), d = (logf(price / strike) + 0.065f * years) / spread;
  const float discounted = strike * expf(-0.02f * years);
  const float call = price * normcdff(d) - discounted * normcdff(d - spread);
  calls[thread_index()] = call, puts[thread_index()] = call - price + discounted;
}

__global__ void darts(unsigned* hits, int throws) {
  unsigned long long state = thread_index() * 0x9e3779b97f4a7c15ULL;
  unsigned inside = 0;
  for (int i = 0; i < throws; ++i) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    const float x = unsigned(state >> 40) * 0x1p-24f, y = (unsigned(state >> 16) & 0xffffff) * 0x1p-24f;
    inside += x * x + y * y < 1;
  }
  atomicAdd(hits, inside);
}

__global__ void nearest_centre(const float* points, const float* centres, unsigned* out, int count, int dimensions) {
  float least = 1e30f;
  unsigned best = 0;
  for (int c = 0; c < count; ++c) {
    float distance = 0;
    for (int d = 0; d < dimensions; ++d) {
      const float step = points[d * thread_count() + thread_index()] - centres[c * dimensions + d];
      distance += step * step;
    }
    if (distance < least) least = distance, best = c;
  }
  out[thread_index()] = best;
}

__global__ void search(const unsigned* sorted, const unsigned* wanted, unsigned* out, int n) {
  const unsigned key = wanted[thread_index()] % (3 * n);
  int low = 0, high = n;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[thread_index()] = low;
}

__global__ void bitonic_step(unsigned* values, int distance, int run) {
  const int i = thread_index(), partner = i ^ distance;
  if (partner < i) return;
  const unsigned a = values[i], b = values[partner];
  if ((a > b) == ((i & run) == 0)) values[i] = b, values[partner] = a;
}

__global__ void bitonic_block(const unsigned* in, unsigned* out) {
  __shared__ unsigned values[512];
  const int t = threadIdx.x;
  values[t] = in[thread_index()];
  for (int run = 2; run <= blockDim.x; run *= 2) {
    for (int distance = run / 2; distance > 0; distance /= 2) {
      __syncthreads();
      const int partner = t ^ distance;
      if (partner < t) continue;
      const unsigned a = values[t], b = values[partner];
      if ((a > b) == ((t & run) == 0)) values[t] = b, values[partner] = a;
    }
  }
  __syncthreads();
  out[thread_index()] = values[t];
}

__global__ void insertion_sort(const unsigned* in, unsigned* out) {
  unsigned values[16];
  for (int i = 0; i < 16; ++i) {
    const unsigned value = in[i * thread_count() + thread_index()];
    int k = i;
    for (; k > 0 && values[k - 1] > value; --k) values[k] = values[k - 1];
    values[k] = value;
  }
  out[thread_index()] = values[8];
}

__global__ void scan_doubling(const float* in, float* out) {
  __shared__ float values[512];
  const int t = threadIdx.x;
  values[t] = in[thread_index()];
  for (int step = 1; step < 512; step *= 2) {
    __syncthreads();
    const float before = t >= step ? values[t - step] : 0;
    __syncthreads();
    values[t] += before;
  }
  out[thread_index()] = values[t];
}

__global__ void scan_tree(const float* in, float* out) {
  __shared__ float values[512];
  const int t = threadIdx.x, base = blockIdx.x * 512;
  values[t] = in[base + t], values[t + 256] = in[base + t + 256];
  for (int step = 1; step <= 256; step *= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i < 512) values[i] += values[i - step];
  }
  for (int step = 128; step > 0; step /= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i + step < 512) values[i + step] += values[i];
  }
  __syncthreads();
  out[base + t] = values[t], out[base + t + 256] = values[t + 256];
}

__global__ void scan_shuffles(const float* in, float* out) {
  __shared__ float totals[16];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float value = in[thread_index()];
  for (int step = 1; step < 32; step *= 2) {
    const float before = __shfl_up_sync(~0U, value, step);
    if (lane >= step) value += before;
  }
  if (lane == 31) totals[warp] = value;
  __syncthreads();
  for (int w = 0; w < warp; ++w) value += totals[w];
  out[thread_index()] = value;
}

__global__ void keep_odd(const unsigned* in, unsigned* out, unsigned* count) {
  const unsigned value = in[thread_index()];
  if (value & 1) out[atomicAdd(count, 1)] = value;
}

__global__ void visit(const unsigned* edges, unsigned* depths, unsigned mask) {
  if (edges[thread_index()] % 4 != 0) return;
  for (int k = 0; k < 2 + edges[thread_index()] / 4 % 7; ++k)
    atomicMin(&depths[edges[8 * thread_index() + k] & mask], 3);
}

__global__ void shortest_paths(const float* in, float* out, int n, int via) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  out[y * n + x] = fminf(in[y * n + x], in[y * n + via] + in[via * n + x]);
}

__global__ void butterflies(const float2* in, float2* out, int span) {
  const int i = thread_index(), k = i & (span - 1);
  float sine, cosine;
  sincospif(-float(k) / span, &sine, &cosine);
  const float2 a = in[i], b = in[i + thread_count()], t{b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
  out[2 * i - k] = {a.x + t.x, a.y + t.y}, out[2 * i - k + span] = {a.x - t.x, a.y - t.y};
}

__global__ void checksums(const unsigned* in, const unsigned* table, unsigned* out, int each) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  unsigned sum = ~0U;
  for (int i = 0; i < each; ++i) {
    sum ^= in[i * thread_count() + thread_index()];
    for (int byte = 0; byte < 4; ++byte) sum = own[sum & 255] ^ sum >> 8;
  }
  out[thread_index()] = sum;
}

__global__ void collatz(unsigned* out) {
  unsigned steps = 0;
  for (unsigned long long x = thread_index() + 1; x != 1; ++steps) x = x % 2 ? 3 * x + 1 : x / 2;
  out[thread_index()] = steps;
}

__global__ void embeddings(const float4* table, const unsigned* tokens, float4* out, unsigned mask) {
  out[thread_index()] = table[(tokens[thread_index() / 64] & mask) * 64 + thread_index() % 64];
}

__global__ void rotate(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float u = 0.8f * (x - n / 2) - 0.6f * (y - n / 2) + n / 2, v = 0.6f * (x - n / 2) + 0.8f * (y - n / 2) + n / 2;
  float value = 0;
  if (u >= 0 && v >= 0 && u < n - 1 && v < n - 1) {
    const float* corner = in + int(v) * n + int(u);
    const float across = u - int(u), down = v - int(v);
    value = (corner[0] + across * (corner[1] - corner[0])) * (1 - down) +
            (corner[n] + across * (corner[n + 1] - corner[n])) * down;
  }
  out[y * n + x] = value;
}

__global__ void recurrence(const float* in, float* out, int length) {
  float state = 0;
  for (int t = 0; t < length; ++t) {
    out[t * thread_count() + thread_index()] = state = 0.9f * state + in[t * thread_count() + thread_index()];
  }
}

int main() {
  constexpr int n = 1 << 24;
  const float *a = device_array<float>(n, 8), *b = device_array<float>(n, 8, 2);
  const double* doubles = device_array<double>(n / 2, 8);
  const unsigned* keys = device_array<unsigned>(n, 1 << 30);
  unsigned* values = device_array<unsigned>(n / 2, 1 << 30, 3);
  float* out = zeroed_array<float>(n);
  unsigned* words = zeroed_array<unsigned>(n);
  std::vector<unsigned> rising(1 << 20);
  for (size_t i = 0; i < rising.size(); ++i) rising[i] = 3 * i;
  unsigned* sorted = zeroed_array<unsigned>(rising.size());
  must(cudaMemcpy(sorted, rising.data(), 4 * rising.size(), cudaMemcpyHostToDevice));
  const auto* bytes = reinterpret_cast<const unsigned char*>(keys);
  const dim3 square(16, 16), wide(32, 8);

  saxpy<<<n / 256, 256>>>(2, a, out, n), named("saxpy", "large");
  saxpy<<<391, 256>>>(2, a, out, 100000), named("saxpy", "small");
  triad<<<1024, 256>>>(doubles, doubles + n / 4, (double*)out, n / 4), named("triad", "doubles");
  move_records<<<n / 8 / 256, 256>>>((Particle*)out), named("particles", "records");
  move_arrays<<<n / 8 / 256, 256>>>(out, n / 8), named("particles", "arrays");
  grey<<<n / 2 / 256, 256>>>(bytes, (unsigned char*)words), named("grey", "bytes");
  sobel<<<dim3(128, 128), square>>>(bytes, (unsigned char*)words, 2048), named("sobel", "bytes");
  life<<<dim3(64, 256), wide>>>(keys, words, 2048), named("life", "wrapped");
  jacobi<<<dim3(128, 128), square>>>(a, out, 2048), named("jacobi", "float");
  jacobi<<<dim3(64, 256), wide>>>(doubles, (double*)out, 2048), named("jacobi", "double");
  heat<false><<<dim3(6, 24, 190), wide>>>(a, out, 192), named("heat", "thread-per-cell");
  heat<true><<<dim3(6, 24), wide>>>(a, out, 192), named("heat", "marching");
  pool<<<n / 4 / 256, 256>>>(a, out, 4096), named("pool", "2x2");
  gelu<<<n / 2 / 512, 512>>>(a, out), named("gelu", "tanh");
  layer_norm<<<4096, 256>>>(a, out, 2048), named("layer-norm", "block-per-row");
  matrix_vector<1, false><<<4096 / 128, 128>>>(a, b, out, 4096), named("matrix-vector", "thread-per-row");
  matrix_vector<1, true><<<4096 / 128, 128>>>(a, b, out, 4096), named("matrix-vector", "thread-per-column");
  matrix_vector<32, false><<<4096 / 8, 256>>>(a, b, out, 4096), named("matrix-vector", "warp-per-row");
  sparse_rows<1><<<512, 256>>>(a, keys, b, out, (1 << 17) - 1), named("sparse", "thread-per-row");
  sparse_rows<32><<<512 * 32, 256>>>(a, keys, b, out, (1 << 17) - 1), named("sparse", "warp-per-row");
  sparse_banded<<<1024, 256>>>(a, keys, b, out, 16), named("banded", "padded");
  bodies<false><<<64, 128>>>((const float4*)a, (float3*)out, 4096), named("bodies", "direct");
  bodies<true><<<64, 128>>>((const float4*)a, (float3*)out, 4096), named("bodies", "tiled");
  mandelbrot<float><<<dim3(64, 64), square>>>(words, 1024, 256), named("mandelbrot", "float");
  mandelbrot<double><<<dim3(64, 64), square>>>(words, 1024, 256), named("mandelbrot", "double");
  options<<<n / 8 / 128, 128>>>(a, b, out, out + n / 2), named("options", "closed-form");
  darts<<<512, 256>>>(words, 256), named("darts", "one-counter");
  nearest_centre<<<512, 256>>>(a, b, words, 32, 16), named("clusters", "nearest");
  search<<<2048, 256>>>(sorted, keys, words, 1 << 20), named("search", "binary");
  bitonic_step<<<n / 2 / 256, 256>>>(values, 1024, 4096), named("bitonic-step", "far");
  bitonic_step<<<n / 2 / 256, 256>>>(values, 1, 4096), named("bitonic-step", "near");
  bitonic_block<<<1024, 512>>>(keys, words), named("block-sort", "bitonic");
  insertion_sort<<<512, 256>>>(keys, words), named("median", "insertion");
  scan_doubling<<<n / 4 / 512, 512>>>(a, out), named("scan", "doubling");
  scan_tree<<<n / 4 / 512, 256>>>(a, out), named("scan", "tree");
  scan_shuffles<<<n / 4 / 512, 512>>>(a, out), named("scan", "shuffles");
  keep_odd<<<n / 8 / 256, 256>>>(keys, words, (unsigned*)sorted), named("compact", "atomic");
  visit<<<4096, 256>>>(keys, values, (1 << 20) - 1), named("frontier", "visit");
  shortest_paths<<<dim3(8, 2048), 256>>>(a, out, 2048, 77), named("shortest-paths", "step");
  butterflies<<<n / 8 / 256, 256>>>((const float2*)a, (float2*)out, 2), named("butterflies", "span-2");
  butterflies<<<n / 8 / 256, 256>>>((const float2*)a, (float2*)out, 4096), named("butterflies", "span-4096");
  checksums<<<512, 256>>>(keys, values, words, 32), named("checksum", "table");
  collatz<<<1024, 256>>>(words), named("collatz", "steps");
  embeddings<<<8192, 256>>>((const float4*)a, keys, (float4*)out, (1 << 16) - 1), named("embeddings", "rows");
  rotate<<<dim3(128, 128), square>>>(a, out, 2048), named("rotate", "bilinear");
  recurrence<<<64, 128>>>(a, out, 512), named("recurrence", "per-channel");
}
