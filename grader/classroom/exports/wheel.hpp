#pragma once

#include <optional>

#include "common/files.hpp"

/// The wheel that goes into a bundle. Students may get to see it, so it has no solutions. Both write it into `folder`.
namespace warplab::classroom {

/// Throws an Error if that is not a wheel of warplab.
fs::path wheel_without_solutions(const fs::path& wheel, const fs::path& folder);

/// Puts together again the wheel that pip installed this warplab from. Nothing if it was installed another way.
std::optional<fs::path> repack_installed_wheel(const fs::path& folder);

}  // namespace warplab::classroom
