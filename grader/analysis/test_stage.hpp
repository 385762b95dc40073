#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <optional>

#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// Plays a launch to one observer, with no emulator. Each access is an instruction of its own, on the next line.
template <class T>
class Stage {
 public:
  explicit Stage(uint32_t blocks = 1, uint32_t warps = 1, device::Order order = {})
      : launch{.grid = {blocks}, .block = {warps * kWarpSize}, .order = order} {
    scene.blocks = blocks;
    scene.sites = sites_;
    scene.writes_anywhere = true;
    scene.shared.push_back({.name = "tile", .space = device::Space::shared, .size = kBytes});
    observer.begin(context_);
  }

  /// Starts the block, if it is new, in a slot of its own.
  void switch_to(uint32_t block, uint32_t warp = 0) {
    for (auto next = static_cast<uint32_t>(blocks_.size()); next <= block; ++next) {
      observer.start_block(blocks_.emplace_back(RunningBlock{next, next, next, {next, 0, 0}}));
    }
    observer.switch_to(blocks_[block], warp);
  }

  /// Lane `l` touches element `first + l * stride`. A store writes values that none has written before.
  void touch(const Buffer& buffer, const AccessSite& site, uint64_t first, uint64_t stride = 1,
             Mask lanes = kAllLanes) {
    sites_.at(used_) = site;
    sites_[used_].where.line = static_cast<int>(used_) + 1;
    std::array<Address, kWarpSize> addresses{};
    for (int lane = 0; lane < kWarpSize; ++lane) addresses[lane] = buffer.begin + (first + lane * stride) * site.width;
    Shape shape;
    shape.assign(addresses.data(), lanes, site.width);
    const Address address = addresses[first_lane(lanes)];
    std::array<uint32_t, size_t{4} * kWarpSize> values{};
    for (uint32_t& value : values) value = ++last_value_;
    const Access access{used_,
                        sites_[used_],
                        buffer,
                        shape,
                        address,
                        &bytes_[buffer.space == device::Space::shared][address - buffer.begin],
                        reinterpret_cast<const std::byte*>(values.data())};
    ++used_;
    observer.request(access);
    observer.access(access);
  }

  void end_blocks() {
    for (const RunningBlock& block : blocks_) observer.end_block(block);
    blocks_.clear();
  }

  device::LaunchReport finish() {
    end_blocks();
    device::LaunchReport report;
    observer.report(report);
    report.findings = findings_.all();
    return report;
  }

  const Buffer& tile() const { return scene.shared[0]; }

  static constexpr uint64_t kBytes = 1 << 14;
  device::Launch launch;
  ptx::Module module;
  Scene scene{launch, module};
  Buffer data{.name = "data", .begin = 1 << 20, .size = kBytes};
  T observer;

 private:
  std::array<AccessSite, 64> sites_;
  uint32_t used_ = 0, last_value_ = 0;
  std::array<std::array<std::byte, kBytes>, 2> bytes_{};
  std::deque<RunningBlock> blocks_;
  FindingLog findings_{scene};
  int64_t work_left_ = 0;
  Context context_{scene, findings_, work_left_};
};

inline constexpr AccessSite kLoad{};
inline constexpr AccessSite kStore{.kind = AccessKind::store, .role = Role::write};
inline constexpr AccessSite kAtomic{.kind = AccessKind::atomic, .role = Role::atomic, .observes = true};

}  // namespace warplab::analysis
