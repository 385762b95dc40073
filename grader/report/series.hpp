#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace warplab::report {

/// One figure across a kernel's launches.
struct Series {
  std::string name;
  std::vector<double> values;  ///< Not empty.

  double least() const { return *std::min_element(values.begin(), values.end()); }
  double most() const { return *std::max_element(values.begin(), values.end()); }

  /// At most `points` values, each the mean of an equal stretch.
  std::vector<double> thinned(size_t points) const {
    if (values.size() <= points) return values;
    std::vector<double> means(points);
    for (size_t point = 0; point < points; ++point) {
      const size_t first = point * values.size() / points, end = (point + 1) * values.size() / points;
      for (size_t i = first; i < end; ++i) means[point] += values[i] / (end - first);
    }
    return means;
  }
};

}  // namespace warplab::report
