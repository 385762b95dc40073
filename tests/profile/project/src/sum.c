#include "parts.h"

double weighted_sum(const float* values, int count) {
  double new = 0;  // Only C allows this name.
  for (int i = 0; i < count; ++i) new += values[i] * (i % 7 + 1);
  return new;
}
