#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/record/launch_record.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::report {

/// A figure of one launch, under the name by which it was asked for.
struct Metric {
  std::string name;
  std::string unit;  ///< "sector", "%", "sector/request" and so on.
  bool whole = true;
  /// Empty if it was not measured, or is a ratio of nothing.
  std::function<std::optional<double>(const record::LaunchRecord&, const cards::Card&)> value;
};

/// From the arguments of --metrics, each a comma-separated list of our names, Nsight Compute's or nvprof's, or "all".
/// Throws Error for a name that we lack, so call it before the program runs.
std::vector<Metric> parse_metrics(const std::vector<std::string>& lists);

/// The exact counters, under our names.
std::vector<Metric> counter_metrics();

/// Every metric with its names, for --list-metrics.
std::string metrics_text(const Terminal& terminal);

}  // namespace warplab::report
