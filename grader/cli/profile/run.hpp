#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/cli/profile/nvcc_flags.hpp"
#include "grader/runtime/profile.hpp"

namespace warplab::cli {

struct ProfileRequest {
  std::string file;
  NvccFlags flags;
  runtime::BackendRequest backend = runtime::BackendRequest::automatic;
  std::optional<runtime::Card> card;  ///< If one was named.
  std::vector<std::string> kernels;   ///< Patterns; all kernels if empty.
  runtime::ProfileOptions options;
};

/// Chooses the back end, builds the program and runs it. Throws Error if it does not build.
runtime::Profile profile(ProfileRequest request);

}  // namespace warplab::cli
