#pragma once

#include <cstdint>
#include <optional>

#include "grader/cards/card.hpp"

namespace warplab::runtime {

/// What cudaDeviceGetAttribute reports for a cudaDeviceAttr; 0 for a feature that warplab lacks, and empty for a number
/// that is no attribute.
std::optional<int> attribute(const cards::Card& card, uint64_t which);

}  // namespace warplab::runtime
