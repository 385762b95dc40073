// `records` points into the GPU's memory, which host code cannot touch.
// score: 0
// fails: correct

void copy_halves(int* records, int count) {
  for (int i = 0; i < count; ++i)
    for (int k = 0; k < 16; ++k) records[32 * i + k] = records[32 * i + 16 + k];
}
