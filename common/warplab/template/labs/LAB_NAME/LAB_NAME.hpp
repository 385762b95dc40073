#pragma once

/// Sets out[i] to factor * in[i], for i from 0 to n - 1. Both arrays are in device memory. n >= 1.
void LAB_FUNCTION(const float* in, float* out, int n, float factor);
