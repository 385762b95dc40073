// The tile's number is in grid.y, which cannot hold the 65,536 tiles of the bench size.
// score: 0
// fails: correct
// says: rows = 8192, cols = 8192
// says: The grid's size in y is 65,536
#include "tile.cuh"

__global__ void tiled(const int* in, int* out, int rows, int cols) { turn_tile(in, out, rows, cols, blockIdx.y); }

void transpose(const int* in, int* out, int rows, int cols) {
  tiled<<<dim3(1, tiles_of(rows, cols)), dim3(32, 8)>>>(in, out, rows, cols);
}
