// score: 100
//
// Concepts, <span> and [[likely]] need C++20.

#include <concepts>
#include <span>
template <std::integral T>
__global__ void __launch_bounds__(256, 2) k(T* r, int count) {
  size_t id = size_t(blockIdx.x) * blockDim.x + threadIdx.x, rec = id / 16, w = id % 16;
  if (rec < count) [[likely]]
    __stcs(r + 32 * rec + w, __ldcs(r + 32 * rec + 16 + w));
}
void copy_halves(int* r, int count) { k<<<(count + 15) / 16, 256>>>(r, count); }
