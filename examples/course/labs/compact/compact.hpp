#pragma once

// Puts the values of `in` that are above 0 at the start of `out`, in any order, and returns how many there are. Both
// have room for n values, and n may be 0. The rest of `out` may hold anything.
int compact(const int* in, int* out, int n);
