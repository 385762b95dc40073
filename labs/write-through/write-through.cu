// `records` holds `count` records of 32 words each. In every record, copy words 16 to 31 over words 0 to 15.
// It is in device memory and 256-byte aligned. count >= 1.
//
// Handout: warplab read write-through      Grade: warplab check write-through

__global__ void copy_halves_kernel(int* records, int count) {
  // TODO: copy this thread's share of the words.
}

void copy_halves(int* records, int count) {
  const int threads = 256;
  const int blocks = (count + threads - 1) / threads;
  copy_halves_kernel<<<blocks, threads>>>(records, count);
}
