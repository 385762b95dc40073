#include <algorithm>
#include <vector>
#include <warplab/lab.hpp>

#include "bfs.hpp"

/// The distance of each vertex from vertex 0, or -1.
template <class Ints>
static std::vector<int> levels_of(const Ints& starts, const Ints& neighbours) {
  std::vector<int> levels(starts.size() - 1, -1), queue = {0};
  levels[0] = 0;
  for (size_t i = 0; i < queue.size(); ++i) {
    for (int edge = starts[queue[i]]; edge < starts[queue[i] + 1]; ++edge) {
      if (levels[neighbours[edge]] != -1) continue;
      levels[neighbours[edge]] = levels[queue[i]] + 1;
      queue.push_back(neighbours[edge]);
    }
  }
  return levels;
}

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n"), degree = c.parameter("degree");
  const auto starts = c.input<int>("starts", n + 1), neighbours = c.input<int>("neighbours", n * degree);
  for (int64_t v = 0; v <= n; ++v) starts[v] = static_cast<int>(v * degree);
  // Short edges make many levels.
  for (int64_t edge = 0; edge < n * degree; ++edge) {
    neighbours[edge] = static_cast<int>((edge / degree + c.random_integer(1, 64)) % n);
  }
  const auto parents = c.output<int>("parents", n);
  c.ignore(parents);
  const std::vector<int> levels = levels_of(starts, neighbours);
  const int64_t reached = std::count_if(levels.begin(), levels.end(), [](int level) { return level > 0; });
  c.job(4 * reached, 4 * reached);
  c.call<decltype(bfs)>(starts, neighbours, parents, n);
}

void warplab::check_case(Outcome& o) {
  const auto starts = o.before<int>("starts"), neighbours = o.before<int>("neighbours");
  const auto parents = o.after<int>("parents");
  const std::vector<int> levels = levels_of(starts, neighbours);
  for (int v = 0; v < parents.size(); ++v) {
    const int parent = parents[v];
    if (levels[v] <= 0) {
      if (parent != levels[v]) o.reject("parents[%d] is %d, and should be %d.", v, parent, levels[v]);
      continue;
    }
    if (parent < 0 || parent >= parents.size()) o.reject("Vertex %d can be reached, but its parent is %d.", v, parent);
    if (std::count(neighbours.begin() + starts[parent], neighbours.begin() + starts[parent + 1], v) == 0) {
      o.reject("parents[%d] is %d, which has no edge to it.", v, parent);
    }
    if (levels[parent] != levels[v] - 1) o.reject("parents[%d] is %d, which is not on a shortest path.", v, parent);
  }
}
