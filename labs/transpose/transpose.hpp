#pragma once

/// Writes the transpose of `in` (rows x cols) to `out` (cols x rows). Both are row-major, in device memory and
/// 256-byte aligned. Each side is from 1 to 16,384.
void transpose(const int* in, int* out, int rows, int cols);
