// score: 0
// fails: correct
// says: host time limit
//
// Host code that never returns.

void sum(const unsigned* in, int n, unsigned* total) {
  for (volatile int i = 0; i < n;) continue;
}
