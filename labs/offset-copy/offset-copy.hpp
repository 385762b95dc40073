#pragma once

/// Copies elements `offset` to `offset + n - 1` of `in` to the same positions of `out`.
/// Both arrays are in device memory, 256-byte aligned, with `offset + n` elements. n >= 1 and offset >= 0.
void offset_copy(const double* in, double* out, int n, int offset);
