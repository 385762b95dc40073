#pragma once

#include "grader/report/metrics.hpp"

/// Every metric that --metrics knows. Their order is that of the columns of `--metrics all`, so a new one goes last.
namespace warplab::report {

struct MetricDefinition {
  std::string name, unit;
  bool whole = true;
  Formula value;  ///< Counted or measured. Unset if it is only ever estimated.
  std::vector<std::string> nsight, nvprof;
  Formula estimate;  ///< For where there is no `value`.
};

/// Counts, their ratios, and the facts of a launch.
std::vector<MetricDefinition> count_metrics();
/// What a GPU reads, and the model estimates without one.
std::vector<MetricDefinition> reading_metrics();
/// Times, rates and shares of a peak, which only the model gives.
std::vector<MetricDefinition> estimate_metrics();

}  // namespace warplab::report
