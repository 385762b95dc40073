#pragma once

#include <string>
#include <vector>

#include "grader/report/metrics.hpp"
#include "grader/report/page_extras.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::profiling {
struct Profile;
}

namespace warplab::report {

/// The renderings of one profile. `metrics` are those asked for with --metrics, if any.
std::string profile_text(const profiling::Profile& profile, const std::vector<Metric>& metrics,
                         const Terminal& terminal);
std::string profile_json(const profiling::Profile& profile, const std::vector<Metric>& metrics);
std::string profile_csv(const profiling::Profile& profile, const std::vector<Metric>& metrics);
std::string profile_html(const profiling::Profile& profile, const std::vector<Metric>& metrics,
                         const PageExtras& extras = {});

}  // namespace warplab::report
