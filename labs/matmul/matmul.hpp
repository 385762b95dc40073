#pragma once

/// Sets c to the product of a and b, where a is m x k, b is k x n and c is m x n. All are row-major, in device memory
/// and 256-byte aligned. Each side is from 1 to 4,096.
void matmul(const float* a, const float* b, float* c, int m, int k, int n);
