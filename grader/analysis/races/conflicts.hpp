#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "grader/analysis/races/history.hpp"
#include "grader/analysis/races/ordering.hpp"
#include "grader/analysis/races/shadow.hpp"
#include "grader/analysis/shape.hpp"

namespace warplab::analysis {

/// A request that lies wholly inside one buffer, before it takes effect.
struct Touch {
  const Shape& shape;
  uint64_t base;  ///< Where its first active lane is, in the shadow.
  Role role;
  Tag tag;
  const std::byte* memory = nullptr;    ///< The byte at `base`.
  const std::byte* incoming = nullptr;  ///< For a write: `width` bytes for each lane.
  Tag initialised_from = 0;             ///< Reading what has not been written since this tag is reported.
  bool shared = false;
};

struct Conflict {
  enum class Kind : uint8_t { race, same_value, uninitialised };

  Kind kind = Kind::race;
  int lane = 0;
  uint64_t offset = 0;
  Record earlier;
  int earlier_lane = 0;
  bool read_it_too = false;  ///< The lane had itself just read the word, as in `+=`.
};

/// Quick tests that a range, or all that a request reads, has had a plain write since a tag. False if in doubt.
bool all_written(const Shadow& shadow, uint64_t offset, uint64_t size, Tag since);
bool all_written(const Shadow& shadow, const Shape& shape, uint64_t base, Tag since);

/// Notes the request in the shadow, and appends its first conflict of each kind with each earlier instruction.
void find_conflicts(const Touch& touch, Shadow& shadow, const History& history, const Ordering& ordering,
                    std::vector<Conflict>& found);

}  // namespace warplab::analysis
