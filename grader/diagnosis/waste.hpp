#pragma once

#include <string_view>
#include <vector>

#include "grader/diagnosis/diagnosis.hpp"
#include "grader/diagnosis/traffic.hpp"

namespace warplab::diagnosis {

/// A count that is too high.
struct Excess {
  std::string_view counter;  ///< As lab.toml names it: "global_write_sectors".
  double allowed = 0;
  double needed_bytes = 0;  ///< What the job must move in that direction. 0 if unknown.
};

/// Where most of the excess comes from, the largest share first.
std::vector<Diagnosis> explain(const Traffic& traffic, const Excess& excess);

/// With no budget to go by: the patterns that cost a twentieth or more of the sectors or wavefronts, the dearest first.
std::vector<Diagnosis> review(const Traffic& traffic);

}  // namespace warplab::diagnosis
