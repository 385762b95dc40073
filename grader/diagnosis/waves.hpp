#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grader/cards/card.hpp"
#include "grader/diagnosis/diagnosis.hpp"

namespace warplab::diagnosis {

/// How a grid divides into waves, if all its blocks last equally long.
struct Waves {
  uint64_t blocks = 0;
  uint64_t capacity = 1;  ///< Blocks that the card holds at once.
  uint64_t count = 0;
  uint64_t last = 0;  ///< Blocks in the last wave.
};

Waves waves_of(const record::LaunchRecord& launch, const cards::Card& card);

/// The same for the blocks that load something, as the others take no time in the model of fill.
Waves busy_waves_of(const record::LaunchRecord& launch, const cards::Card& card);

/// The share of the card's warp slots in use over a launch: the emulator's model, or without it that of equal blocks.
double fill_of(const record::LaunchRecord& launch, const cards::Card& card);

/// Why the launches leave the card's warp slots empty, the largest cause first.
std::vector<Diagnosis> explain_fill(const std::vector<record::FoldedLaunch>& launches, const cards::Card& card);

/// What keeps more of the launch's blocks from sharing an SM.
Diagnosis explain_occupancy(const record::LaunchRecord& launch, const cards::Card& card);

/// With no budget to go by: the cause, if the grid's shape alone leaves two fifths of the card empty.
std::optional<Diagnosis> review_fill(const record::LaunchRecord& launch, const cards::Card& card);

}  // namespace warplab::diagnosis
