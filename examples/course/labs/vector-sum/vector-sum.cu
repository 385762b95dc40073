// Your predictions for questions/every-other.cu:
// answer sectors: ?
// answer bound: ?

#include "vector-sum.hpp"

__global__ void add(const float* a, const float* b, float* sum, int n) {
  // TODO: add one element.
}

void vector_sum(const float* a, const float* b, float* sum, int n) {
  // TODO: allocate device memory, copy a and b to it, launch add, copy the sum back, and free the memory.
}
