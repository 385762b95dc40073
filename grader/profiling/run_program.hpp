#pragma once

#include "grader/host/program.hpp"
#include "grader/profiling/profile.hpp"

namespace warplab::profiling {

/// Runs the user's own program, unconfined, to its end. Leaves `file`, `backend` and `reviews` for the caller to fill
/// in.
Profile run_program(const host::Program& program, backend::Worker& worker, const cards::Card& card,
                    const ProfileOptions& options);

}  // namespace warplab::profiling
