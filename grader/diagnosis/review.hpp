#pragma once

#include <vector>

#include "grader/diagnosis/diagnosis.hpp"
#include "grader/diagnosis/traffic.hpp"
#include "grader/record/run.hpp"

namespace warplab::diagnosis {

/// All of one kernel's launches, and what holds them back. It points into the run's launches.
struct KernelReview {
  const record::KernelInfo* kernel = nullptr;
  std::vector<record::FoldedLaunch> launches;
  Traffic traffic;
  std::vector<Diagnosis> diagnoses;  ///< The dearest in time first.
  /// The launch that takes the most time in all, or else makes the most requests, which stands for the kernel in
  /// pictures.
  const record::LaunchRecord* typical = nullptr;
};

/// With no limits to go by: each kernel that ran, in order of first launch.
std::vector<KernelReview> review_kernels(const record::Run& run);

}  // namespace warplab::diagnosis
