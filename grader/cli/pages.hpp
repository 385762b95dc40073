#pragma once

#include <string>
#include <vector>

#include "grader/cli/command.hpp"
#include "grader/grading/result.hpp"
#include "grader/profiling/profile.hpp"
#include "grader/report/attempts.hpp"
#include "grader/report/metrics.hpp"

/// The pages of --html, with what only they show. The command may have --no-machine-code.
namespace warplab::cli {

Option no_machine_code_option();

std::string check_page(const grading::Result& result, std::vector<report::Attempt> attempts,
                       const Arguments& arguments);
std::string profile_page(const profiling::Profile& profile, const std::vector<report::Metric>& metrics,
                         const Arguments& arguments);

}  // namespace warplab::cli
