#include "blur.hpp"

__constant__ float weights[9];

__global__ void blur_kernel(const uchar4* in, uchar4* out, int rows, int cols) {
  // TODO: blur one pixel.
}

void blur(const uchar4* in, const float* host_weights, uchar4* out, int rows, int cols) {
  // TODO: copy the weights to constant memory, and launch the kernel.
}
