#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "grader/analysis/races.hpp"
#include "grader/emulator/job.hpp"

namespace warplab::emulator {

class Block;

/// A buffer as a finding speaks of it.
struct Place {
  std::string_view name;
  device::Space space = device::Space::global;
  int64_t offset = 0;  ///< From element 0, as are the bounds.
  int64_t begin = 0, end = 0;
};

/// Puts hazards into words, and folds repeats of one hazard at one line.
class Findings {
 public:
  explicit Findings(const Job& job) : job_(job) {}

  void bad_access(device::Hazard kind, const Warp& warp, int lane, const AccessSite& site, const Place& place);
  /// An address near no buffer, or in the wrong space.
  void wild_access(const Warp& warp, int lane, const AccessSite& site, Address address);
  void conflict(const analysis::Conflict& conflict, const Warp& warp, const AccessSite& site, const Place& place);
  void left_before_barrier(const Block& block, ptx::Location where, uint32_t threads);
  void absent_lane(const Warp& warp, int lane, ptx::Location where, int source);
  void lane_outside_mask(const Warp& warp, int lane, ptx::Location where, Mask members);

  /// "thread (3, 1) of block 7"
  std::string thread_name(const Warp& warp, int lane) const;
  /// "7" or "(3, 1)", with as many dimensions as the extent has.
  static std::string name_of(const device::Dim3& index, const device::Dim3& extent);

  const std::vector<device::Finding>& all() const { return findings_; }

 private:
  /// The finding to describe, or null if it is a repeat and has been counted.
  device::Finding* add(device::Hazard kind, ptx::Location where, ptx::Location other = {});
  device::Finding* add(device::Hazard kind, const Warp& warp, int lane, ptx::Location where, ptx::Location other = {});
  std::string thread_name(uint64_t block, uint32_t thread) const;

  using Line = std::pair<uint32_t, int>;

  const Job& job_;
  std::vector<device::Finding> findings_;
  std::map<std::tuple<device::Hazard, Line, Line>, size_t> known_;
};

}  // namespace warplab::emulator
