#pragma once

/// Sets each element of out to exp(that element of in), over the sum of exp(x) for every x in the same row of in.
/// Both are rows x cols, row-major, in device memory and 256-byte aligned. Each side is from 1 to 65,535.
/// The inputs are finite, but exp of one need not fit in a float.
void softmax(const float* in, float* out, int rows, int cols);
