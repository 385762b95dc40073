#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "grader/analysis/scene.hpp"

namespace warplab::analysis {

/// A thread of the grid, by linear indices.
struct Thread {
  uint64_t block = 0;
  uint32_t index = 0;
};

/// The hazards of a launch. Repeats of one hazard at one line, or one pair of lines, are folded into the first.
class FindingLog {
 public:
  explicit FindingLog(const Scene& scene) : scene_(scene) {}

  /// The finding to describe, or null if it is a repeat of no longer reach, and has been counted.
  device::Finding* add(device::Hazard kind, Thread thread, ptx::Location where, ptx::Location other = {},
                       device::Reach reach = {});
  bool empty() const { return findings_.empty(); }
  /// Without warnings about a pair of lines that also races.
  std::vector<device::Finding> all() const;

  /// "thread (3, 1) of block 7"
  std::string thread_name(Thread thread) const;
  /// "7" or "(3, 1)", with as many dimensions as the grid has.
  std::string block_name(uint64_t block) const;
  /// Gives the finding its buffer and element, and returns "Thread 3 of block 7 reads `in[3]`".
  std::string describe(device::Finding& finding, Thread thread, const AccessSite& site, const Place& place) const;
  /// Gives a race its other thread.
  void set_rival(device::Finding& finding, Thread thread) const;

 private:
  using Line = std::pair<uint32_t, int>;

  const Scene& scene_;
  std::vector<device::Finding> findings_;
  std::map<std::tuple<device::Hazard, Line, Line>, size_t> known_;
};

/// "reads", "writes" or "atomically updates"
const char* verb(AccessKind kind);
/// "-1,024"
std::string with_sign(int64_t number);

}  // namespace warplab::analysis
