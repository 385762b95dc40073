// The loop is in host code, which cannot use pointers to the GPU's memory.
// score: 0
// fails: correct

void add(const float* a, const float* b, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
}
