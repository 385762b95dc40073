#pragma once

#include "grader/analysis/audience.hpp"
#include "grader/analysis/contention/contention.hpp"
#include "grader/analysis/counts/counts.hpp"
#include "grader/analysis/fill/fill.hpp"
#include "grader/analysis/footprints/footprints.hpp"
#include "grader/analysis/instructions/instructions.hpp"
#include "grader/analysis/journal/scribe.hpp"
#include "grader/analysis/races/races.hpp"
#include "grader/analysis/timing/timing.hpp"
#include "grader/analysis/unwritten/unwritten.hpp"

namespace warplab::analysis {

/// Every analysis that the emulator runs. A new one is a folder and a name in this list.
/// They report in this order.
class Observers
    : public Audience<Contention, Counts, Fill, Footprints, Instructions, Timing, Races, Unwritten, Scribe> {
 public:
  /// Whether the blocks that `other` saw touched any byte that those seen here wrote.
  bool wrote_what_was_touched_by(Observers& other) {
    return get<Footprints>().any_written_and_touched(
        other.get<Footprints>(), [&](const Buffer& buffer, uint64_t sector) {
          return get<Races>().wrote_what_was_touched_by(other.get<Races>(), buffer, sector);
        });
  }
};

}  // namespace warplab::analysis
