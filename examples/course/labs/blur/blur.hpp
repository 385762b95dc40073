#pragma once

#include <vector_types.h>

// Each colour of a pixel becomes the weighted sum over its 3 by 3 neighbourhood, rounded, and alpha becomes 255. Beyond
// an edge, the nearest pixel repeats. The images are on the device; the nine weights, row by row, are on the host.
void blur(const uchar4* in, const float* host_weights, uchar4* out, int rows, int cols);
