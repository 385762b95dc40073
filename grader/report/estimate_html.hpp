#pragma once

#include <string>
#include <vector>

#include "grader/record/totals.hpp"
#include "grader/report/template.hpp"

namespace warplab::report {

/// What its bound means, each unit's share of its peak, and what the caches do.
Html estimate_html(const device::Estimate& estimate);

/// A kernel or a version of a file.
struct RooflinePoint {
  std::string name;
  record::Totals totals;
};

/// Flops a second against flops for each byte of DRAM, under the roofs of the first point's card. Nothing if no point
/// has an estimate.
Html roofline_figure(const std::vector<RooflinePoint>& points);

}  // namespace warplab::report
