#pragma once

#include <cstdint>
#include <string>

#include "grader/analysis/finding_log.hpp"
#include "grader/emulator/job.hpp"

namespace warplab::emulator {

class Block;

using analysis::Place;

/// The hazards that the emulator itself runs into, in words. Observers add theirs to the same log.
class Findings : public analysis::FindingLog {
 public:
  using FindingLog::FindingLog;

  void bad_access(device::Hazard kind, const Warp& warp, int lane, const AccessSite& site, const Place& place);
  /// An address near no buffer, or in the wrong space.
  void wild_access(const Warp& warp, int lane, const AccessSite& site, Address address);
  void left_before_barrier(const Block& block, ptx::Location where, uint32_t threads);
  void divergent_barrier(const Warp& warp, int lane, ptx::Location where);
  void absent_lane(const Warp& warp, int lane, ptx::Location where, int source);
  void lane_outside_mask(const Warp& warp, int lane, ptx::Location where, Mask members);
  /// Only these lanes came to a tensor-core instruction.
  void part_of_warp(const Warp& warp, Mask lanes, ptx::Location where);
  /// The lane gave wmma another address or stride than lane 0 did.
  void lanes_disagree(const Warp& warp, int lane, ptx::Location where);
  void source_overwritten(const Warp& warp, int lane, ptx::Location where);

  /// A mistake with a texture or a surface. `deed` goes on from the thread's name.
  void bad_texel(device::Hazard kind, const Warp& warp, int lane, ptx::Location where, const std::string& deed);

  /// "thread (3, 1) of block 7"
  std::string thread_name(const Warp& warp, int lane) const;

 private:
  device::Finding* add_for(device::Hazard kind, const Warp& warp, int lane, ptx::Location where);
};

}  // namespace warplab::emulator
