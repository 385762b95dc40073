#pragma once

#include <string>
#include <vector>

#include "grader/record/launch_record.hpp"

namespace warplab::record {

/// A hazard at one line, or at a race's pair of lines: its first occurrence, and how many there were.
struct Hazard {
  device::Finding finding;
  std::string kernel;  ///< KernelInfo::name of the one that `finding.where` is in. Empty if no side is a launch.
};

/// What a program did on one card: the whole of a `profile`, or one call of a lab's function for `check` or `bench`.
/// Each of those extends it with what it alone knows.
struct Run {
  cards::Card card;
  Launches launches;
  std::vector<InvalidLaunch> invalid_launches;
  std::vector<Hazard> hazards;  ///< Those within launches, then those between streams.
  double transfer_us = 0;       ///< The estimated time of its memsets and of its copies within the device.
  bool timed_itself = false;    ///< It asked for the time between two events.
};

/// What a report must say of a run on the emulator that timed itself.
std::string estimated_events_note(const cards::Card& card);

/// Whether two findings are of one kind and at the same lines, whichever side of a race came first.
bool same_hazard(const device::Finding& a, const device::Finding& b);

/// Adds to the count of the same hazard in the same kernel, or else to the list.
void add_hazard(std::vector<Hazard>& hazards, Hazard hazard);

/// Those that the launches found.
std::vector<Hazard> hazards_of(const Launches& launches);

}  // namespace warplab::record
