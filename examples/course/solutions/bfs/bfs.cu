#include <utility>

#include "bfs.hpp"

__global__ void visit(const int* starts, const int* neighbours, int* parents, const int* frontier, int size, int* next,
                      int* found) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  const int vertex = frontier[i], end = starts[vertex + 1];
  for (int edge = starts[vertex]; edge < end; ++edge) {
    const int other = neighbours[edge];
    if (atomicCAS(&parents[other], -1, vertex) == -1) next[atomicAdd(found, 1)] = other;
  }
}

void bfs(const int* starts, const int* neighbours, int* parents, int n) {
  cudaMemset(parents, 0xff, n * sizeof(int));
  cudaMemset(parents, 0, sizeof(int));
  int* scratch;
  cudaMalloc(&scratch, (2 * n + 1) * sizeof(int));
  int *frontier = scratch, *next = scratch + n, *found = scratch + 2 * n;
  cudaMemset(frontier, 0, sizeof(int));
  for (int size = 1; size > 0; std::swap(frontier, next)) {
    cudaMemset(found, 0, sizeof(int));
    visit<<<(size + 127) / 128, 128>>>(starts, neighbours, parents, frontier, size, next, found);
    cudaMemcpy(&size, found, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(scratch);
}
