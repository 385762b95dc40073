#pragma once

/// Sets out[r][c] to the sum of host_filter[i][j] * in[r + i - 3][c + j - 3], for i and j from 0 to 6. Pixels outside
/// the image count as 0. in and out are rows x cols, row-major, in device memory and 256-byte aligned. host_filter is
/// 7 x 7, row-major, in host memory. Each side is from 1 to 16,384.
void convolve(const float* in, const float* host_filter, float* out, int rows, int cols);
