// Calls a lab's function at a few ragged sizes with the real CUDA runtime, for compute-sanitizer to watch. It follows
// the submission in one translation unit, and one macro names the lab.
#include <initializer_list>
#include <vector>

template <class T>
T* zeroed_buffer(int count) {
  T* buffer = nullptr;
  cudaMalloc(&buffer, count * sizeof(T));
  cudaMemset(buffer, 0, count * sizeof(T));
  return buffer;
}

int main() {
  for (const int n : {1, 33, 257, 1000, 5003}) {
#if defined(LAB_first_kernel)
    add(zeroed_buffer<float>(n), zeroed_buffer<float>(n), zeroed_buffer<float>(n), n);
#elif defined(LAB_bug_hunt)
    const int rows = n % 100 + 1, depth = n % 37 + 1;
    layer(zeroed_buffer<float>(rows * depth), zeroed_buffer<float>(depth * n), zeroed_buffer<float>(n),
          zeroed_buffer<float>(rows * n), rows, depth, n);
#elif defined(LAB_reduce)
    dot(zeroed_buffer<float>(n), zeroed_buffer<float>(n), n, zeroed_buffer<float>(1));
#elif defined(LAB_histogram)
    histogram(zeroed_buffer<unsigned char>(n), zeroed_buffer<unsigned>(256), n);
#elif defined(LAB_scan)
    scan(zeroed_buffer<unsigned>(n), zeroed_buffer<unsigned>(n), n);
#elif defined(LAB_offset_copy)
    offset_copy(zeroed_buffer<double>(n + n % 4), zeroed_buffer<double>(n + n % 4), n, n % 4);
#elif defined(LAB_transpose)
    const int rows = n % 100 + 1;
    transpose(zeroed_buffer<int>(rows * n), zeroed_buffer<int>(rows * n), rows, n);
#elif defined(LAB_stencil_halos)
    constexpr int kLead = 64;  // Element 0 must be aligned, so more than the halo lies before it.
    stencil(zeroed_buffer<float>(kLead + n + 3) + kLead, zeroed_buffer<float>(n), n);
#elif defined(LAB_write_through)
    copy_halves(zeroed_buffer<int>(32 * n), n);
#elif defined(LAB_fill_the_gpu)
    sum(zeroed_buffer<unsigned>(n), n, zeroed_buffer<unsigned>(1));
#elif defined(LAB_convolution)
    const int rows = n % 100 + 1;
    const float filter[7 * 7] = {};
    convolve(zeroed_buffer<float>(rows * n), filter, zeroed_buffer<float>(rows * n), rows, n);
#elif defined(LAB_matmul)
    const int m = n % 100 + 1, k = n % 37 + 1, cols = n % 300;
    matmul(zeroed_buffer<float>(m * k), zeroed_buffer<float>(k * cols), zeroed_buffer<float>(m * cols), m, k, cols);
#elif defined(LAB_softmax)
    const int rows = n % 20 + 1;
    softmax(zeroed_buffer<float>(rows * n), zeroed_buffer<float>(rows * n), rows, n);
#elif defined(LAB_spmv)
    std::vector<int> starts(n + 1);  // The first row is full, and the others have up to two entries.
    for (int row = 0; row < n; ++row) starts[row + 1] = starts[row] + (row == 0 ? n : row % 3);
    int* const row_starts = zeroed_buffer<int>(n + 1);
    cudaMemcpy(row_starts, starts.data(), starts.size() * sizeof(int), cudaMemcpyHostToDevice);
    spmv(row_starts, zeroed_buffer<int>(starts[n]), zeroed_buffer<float>(starts[n]), zeroed_buffer<float>(n),
         zeroed_buffer<float>(n), n);
#elif defined(LAB_tensor_matmul)
    const int m = 16 * (n % 11 + 1), k = 16 * (n % 13 + 1), cols = 16 * (n % 17 + 1);
    tensor_matmul(zeroed_buffer<__half>(m * k), zeroed_buffer<__half>(k * cols), zeroed_buffer<float>(m * cols), m, k,
                  cols);
#else
#error "Add a call of this lab's function."
#endif
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }
}
