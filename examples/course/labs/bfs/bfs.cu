#include "bfs.hpp"

void bfs(const int* starts, const int* neighbours, int* parents, int n) {
  // TODO: launch a kernel for each level, until one finds no new vertex.
}
