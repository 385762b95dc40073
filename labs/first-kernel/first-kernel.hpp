#pragma once

/// Sets out[i] to a[i] + b[i], for i from 0 to n - 1. n >= 1.
/// All three pointers are to device memory and 256-byte aligned.
void add(const float* a, const float* b, float* out, int n);
