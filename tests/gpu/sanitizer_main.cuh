// Calls a lab's function at a few ragged sizes with the real CUDA runtime, for compute-sanitizer to watch. It follows
// the submission in one translation unit, and one macro names the lab.
#include <initializer_list>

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
#else
#error "Add a call of this lab's function."
#endif
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }
}
