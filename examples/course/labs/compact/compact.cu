#include "compact.hpp"

__global__ void keep_positive(const int* in, int* out, int* total, int n) {
  // TODO: if this thread's value is kept, find it a place in out.
}

int compact(const int* in, int* out, int n) {
  // TODO: make a total on the device, launch the kernel, and copy the total back.
  return 0;
}
