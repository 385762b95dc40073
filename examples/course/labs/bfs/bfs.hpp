#pragma once

// Vertex v has edges to neighbours[starts[v]] and on, up to neighbours[starts[v + 1] - 1]. Sets parents[v] to the
// vertex before v on any shortest path from vertex 0, or to -1 if there is none. parents[0] is 0.
void bfs(const int* starts, const int* neighbours, int* parents, int n);
