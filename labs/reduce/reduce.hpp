#pragma once

/// Sets *result to the sum of a[i] * b[i], for i from 0 to n - 1. *result does not start at 0. n >= 1.
/// All three pointers are to device memory and 256-byte aligned.
void dot(const float* a, const float* b, int n, float* result);
