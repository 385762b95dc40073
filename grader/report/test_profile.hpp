#pragma once

#include "grader/diagnosis/review.hpp"
#include "grader/profiling/profile.hpp"

namespace warplab::report {

/// The file a.cu, whose line 2 makes the accesses of diagnosis/examples.hpp.
inline constexpr const char* kSource = "__global__ void copy() {\n  out[col * rows + row] = in[i];\n}\n";

inline profiling::Profile profile_of(const record::Launches& launches) {
  profiling::Profile profile;
  profile.file = "a.cu";
  profile.sources = {{"a.cu", "a.cu", kSource}};
  profile.card = cards::find_card("h100");
  profile.launches = launches;
  profile.hazards = record::hazards_of(launches);
  profile.reviews = diagnosis::review_kernels(profile);
  profile.launches_run = launches.size();
  if (!launches.empty()) profile.kernels = {launches[0]->kernel};
  return profile;
}

}  // namespace warplab::report
