#pragma once

#include <string>

#include "grader/cards/card.hpp"

namespace warplab::calibration {

/// The first visible GPU, by the sizes that its driver reports. Throws Error if none runs kernels.
cards::Card first_gpu();

/// Builds the measurements in program/ for that card, runs them, and returns the text of its file. Throws Error if
/// they fail, or give a figure that no card could have.
std::string measure(const cards::Card& card);

}  // namespace warplab::calibration
