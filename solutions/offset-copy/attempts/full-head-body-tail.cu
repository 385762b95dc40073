// The host cuts the range in three: a ragged head, an aligned body of pairs and a ragged tail.
// score: 100

template <typename T>
__global__ void copy(const T* in, T* out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i];
}

template <typename T>
static void launch(const double* in, double* out, int count) {
  if (count > 0) copy<<<(count + 127) / 128, 128>>>(reinterpret_cast<const T*>(in), reinterpret_cast<T*>(out), count);
}

void offset_copy(const double* in, double* out, int n, int offset) {
  int head = min(n, (4 - offset % 4) % 4);  // Four doubles to a sector.
  int pairs = (n - head) / 2;
  int body = offset + head, tail = body + 2 * pairs;
  launch<double>(in + offset, out + offset, head);
  launch<double2>(in + body, out + body, pairs);
  launch<double>(in + tail, out + tail, offset + n - tail);
}
