#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/record/launch_record.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::report {

/// Empty if it was not measured, or is a ratio of nothing.
using Formula = std::function<std::optional<double>(const record::LaunchRecord&, const cards::Card&)>;

/// A figure of one launch, under the name by which it was asked for.
struct Metric {
  std::string name;
  std::string unit;  ///< "sector", "%", "sector/request" and so on.
  bool whole = true;
  Formula counted, estimate;  ///< Either may be unset.

  /// The count or reading if there is one, and otherwise the estimate.
  std::optional<double> value(const record::LaunchRecord& launch, const cards::Card& card) const;
  /// Whether value() is an estimate, which a report must say.
  bool estimated(const record::LaunchRecord& launch, const cards::Card& card) const;
};

/// From the arguments of --metrics, each a comma-separated list of our names, Nsight Compute's or nvprof's, or "all".
/// Throws Error for a name that we lack, so call it before the program runs.
std::vector<Metric> parse_metrics(const std::vector<std::string>& lists);

/// The names of those whose values are estimates.
std::vector<std::string> estimated_names(const record::LaunchRecord& launch, const cards::Card& card,
                                         const std::vector<Metric>& metrics);

/// The exact counters, under our names.
std::vector<Metric> counter_metrics();

/// Every metric with its names, for --list-metrics.
std::string metrics_text(const Terminal& terminal);

}  // namespace warplab::report
