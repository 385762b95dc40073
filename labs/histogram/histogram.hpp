#pragma once

/// Counts how often each byte occurs in in[0] to in[n - 1]. There are 256 bins, which start at 0. n >= 1.
/// Both pointers are to device memory and 256-byte aligned.
void histogram(const unsigned char* in, unsigned* bins, int n);
