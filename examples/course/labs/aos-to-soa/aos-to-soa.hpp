#pragma once

struct Point {
  float x, y, z;
};

/// Copies the coordinates of `points[i]` to `x[i]`, `y[i]` and `z[i]`, for i from 0 to n - 1. n >= 1.
/// All four arrays are in device memory and 256-byte aligned.
void split_points(const Point* points, float* x, float* y, float* z, int n);
