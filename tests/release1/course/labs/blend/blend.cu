#include "blend.hpp"

void blend(const float* signal, const Pair* pairs, float* smooth, int* tally, unsigned* total, int rows, int cols,
           float gain) {
  // TODO
}
