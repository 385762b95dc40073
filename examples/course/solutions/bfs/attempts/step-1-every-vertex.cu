// score: 30
// fails: frontier

#include <utility>

#include "bfs.hpp"

__global__ void visit(const int* starts, const int* neighbours, int* parents, const int* frontier, int n, int* next,
                      int* found) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= n || frontier[vertex] == 0) return;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
    const int other = neighbours[edge];
    if (atomicCAS(&parents[other], -1, vertex) != -1) continue;
    next[other] = 1;
    atomicOr(found, 1);
  }
}

void bfs(const int* starts, const int* neighbours, int* parents, int n) {
  cudaMemset(parents, 0xff, n * sizeof(int));
  cudaMemset(parents, 0, sizeof(int));
  int* scratch;
  cudaMalloc(&scratch, (2 * n + 1) * sizeof(int));
  int *frontier = scratch, *next = scratch + n, *found = scratch + 2 * n;
  cudaMemset(frontier, 0, n * sizeof(int));
  cudaMemset(frontier, 1, 1);
  for (int more = 1; more != 0; std::swap(frontier, next)) {
    cudaMemset(next, 0, n * sizeof(int));
    cudaMemset(found, 0, sizeof(int));
    visit<<<(n + 127) / 128, 128>>>(starts, neighbours, parents, frontier, n, next, found);
    cudaMemcpy(&more, found, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(scratch);
}
