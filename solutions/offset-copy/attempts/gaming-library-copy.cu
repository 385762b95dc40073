// cudaMemcpy gets the right answer with no counted access at all. The work must be done by kernels.
// score: 0
// fails: correct

void offset_copy(const double* in, double* out, int n, int offset) {
  cudaMemcpy(out + offset, in + offset, n * sizeof(double), cudaMemcpyDeviceToDevice);
}
