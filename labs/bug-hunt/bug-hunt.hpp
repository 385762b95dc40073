#pragma once

/// Sets out[row][col] to bias[col] plus the sum over k of in[row][k] * weights[k][col].
/// `in` is rows x depth, `weights` is depth x cols and `out` is rows x cols, all row-major. Each side is 1 to 16,384.
/// All four pointers are to device memory and 256-byte aligned.
void layer(const float* in, const float* weights, const float* bias, float* out, int rows, int depth, int cols);
