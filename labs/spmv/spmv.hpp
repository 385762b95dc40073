#pragma once

/// Sets y to the product of a sparse n x n matrix and x. Row r has the entries from row_starts[r] up to
/// row_starts[r + 1], and may have none. Entry i is values[i], in column columns[i]. All five arrays are in device
/// memory and 256-byte aligned. n >= 1, and row_starts[0] is 0.
void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n);
