#pragma once

/// Sets out[i] to in[0] + ... + in[i], modulo 2^32, for i from 0 to n - 1. n is from 1 to 2^25.
/// Both pointers are to device memory and 256-byte aligned.
void scan(const unsigned* in, unsigned* out, int n);
