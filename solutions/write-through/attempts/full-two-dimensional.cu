// The block's shape does the index arithmetic: x is the pair of words and y the record. The grid strides over records.
// score: 100

struct Record {
  int2 lower[8], upper[8];
};

__global__ void copy_pairs(Record* records, int count) {
  for (int r = blockIdx.x * blockDim.y + threadIdx.y; r < count; r += gridDim.x * blockDim.y)
    records[r].lower[threadIdx.x] = records[r].upper[threadIdx.x];
}

void copy_halves(int* records, int count) {
  copy_pairs<<<min(1024, (count + 31) / 32), dim3(8, 32)>>>(reinterpret_cast<Record*>(records), count);
}
