#pragma once

// sum[i] = a[i] + b[i], for n >= 1. All three are in host memory.
void vector_sum(const float* a, const float* b, float* sum, int n);
