#pragma once

/// Sets out[i] to in[0] + ... + in[i], modulo 2^32, for i from 0 to n - 1. n >= 1.
/// Both pointers are to device memory and 256-byte aligned.
void scan(const unsigned* in, unsigned* out, int n);
