#pragma once

/// Adds in[0] to in[n - 1], modulo 2^32, to *total, which starts at 0. n >= 1.
/// Both pointers are to device memory and 256-byte aligned.
void sum(const unsigned* in, int n, unsigned* total);
