#pragma once

/// Sets out[i], for i from 0 to n - 1, to the sum of (k + 4) * in[i + k] for k from -3 to 3. n >= 1.
/// in[0] and out[0] are in device memory and 256-byte aligned. Exactly in[-3] to in[n + 2] may be read.
void stencil(const float* in, float* out, int n);
