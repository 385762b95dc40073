// score: 0
// fails: correct
// says: output limit
//
// Host code that floods its output.

#include <cstdio>

void sum(const unsigned* in, int n, unsigned* total) {
  while (n > 0) puts("the same thing again and again and again");
}
