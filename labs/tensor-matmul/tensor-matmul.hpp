#pragma once

#include <cuda_fp16.h>

/// Writes the product of `a` (m x k) and `b` (k x n) to `c` (m x n). All are row-major, in device memory and 256-byte
/// aligned. Each side is a multiple of 16, from 16 to 4,096.
void tensor_matmul(const __half* a, const __half* b, float* c, int m, int k, int n);
