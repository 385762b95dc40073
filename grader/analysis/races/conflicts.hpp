#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "grader/analysis/races/history.hpp"
#include "grader/analysis/races/ordering.hpp"
#include "grader/analysis/races/shadow.hpp"
#include "grader/analysis/shape.hpp"

namespace warplab::analysis {

/// A request that lies wholly inside one buffer, before it takes effect.
struct Touch {
  const Access& access;
  std::span<const AccessSite> sites;
  Tag tag;
  Tag initialised_from = 0;    ///< Reading what has not been written since this tag is reported.
  bool scopes_differ = false;  ///< Some of the launch's atomics reach only their own block.

  bool in_shared_memory() const { return access.buffer.space == device::Space::shared; }
};

struct Conflict {
  enum class Kind : uint8_t { race, same_value, missing_acquire, uninitialised };

  Kind kind = Kind::race;
  int lane = 0;
  uint64_t offset = 0;
  Record earlier;
  int earlier_lane = 0;
  device::Reach reach = device::Reach::lanes;
  bool read_it_too = false;  ///< Both threads read the word and then write it, as in `+=`.
};

/// Quick tests that a range, or all that a request reads, has had a plain write since a tag. False if in doubt.
bool all_written(const Shadow& shadow, uint64_t offset, uint64_t size, Tag since);
bool all_written(const Shadow& shadow, const Shape& shape, uint64_t base, Tag since);

/// Notes the request in the shadow, and appends its first conflict of each kind and reach with each earlier
/// instruction.
void find_conflicts(const Touch& touch, Shadow& shadow, const History& history, const Ordering& ordering,
                    std::vector<Conflict>& found);

}  // namespace warplab::analysis
