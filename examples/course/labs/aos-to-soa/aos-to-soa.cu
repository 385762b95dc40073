// Copy the coordinates of points[i] to x[i], y[i] and z[i], for i from 0 to n - 1. A Point is three floats.
// All four arrays are in device memory and 256-byte aligned. n >= 1.
//
// Handout: warplab read aos-to-soa      Grade: warplab check aos-to-soa

#include "aos-to-soa.hpp"

__global__ void split(const Point* points, float* x, float* y, float* z, int n) {
  // TODO: move this thread's share of the coordinates.
}

void split_points(const Point* points, float* x, float* y, float* z, int n) {
  split<<<(n + 255) / 256, 256>>>(points, x, y, z, n);
}
