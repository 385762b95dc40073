#pragma once

#include <vector>

#include "grader/diagnosis/diagnosis.hpp"
#include "grader/diagnosis/traffic.hpp"

namespace warplab::diagnosis {

/// What one kernel's instructions show: divergence, spills and doubles by accident. Each has its time, if the launches
/// have estimates.
std::vector<Diagnosis> review_instructions(const record::KernelInfo& kernel, const Traffic& traffic);

}  // namespace warplab::diagnosis
