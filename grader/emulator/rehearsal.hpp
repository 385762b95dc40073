#pragma once

#include <functional>
#include <vector>

#include "grader/analysis/observers.hpp"
#include "grader/emulator/job.hpp"

namespace warplab::emulator {

/// If the launch is small, runs it in each of the other orders for the hazards that they show, and then puts memory
/// back as it was. This is for a program whose right results are not known, and which cannot be run twice.
std::vector<device::Finding> rehearse(const device::Launch& launch,
                                      const std::function<Job(const device::Launch&)>& job_for,
                                      analysis::Observers& observers);

/// Adds the findings that are at new lines.
void add_new_findings(std::vector<device::Finding>& known, const std::vector<device::Finding>& more);

}  // namespace warplab::emulator
