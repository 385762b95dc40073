#pragma once

struct Pair {
  int step, weight;
};

/// For each of the rows * cols elements: smooth[i] = gain * (signal[i - 1] + signal[i + 1]), tally[i] grows by
/// pairs[i].step, and *total grows by pairs[i].weight.
void blend(const float* signal, const Pair* pairs, float* smooth, int* tally, unsigned* total, int rows, int cols,
           float gain);
