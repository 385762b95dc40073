#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grader/analysis/fill/timetable.hpp"
#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// How full the card is over a launch. A block lasts as long as its busiest warp has load requests on the watched
/// buffers, or on all if none is watched.
class Fill final : public Observer {
 public:
  bool begin(const Context& context) override;
  void merge(Fill& other);
  void report(device::LaunchReport& report) override;
  bool only_counts_loads_from(const Buffer& /*variable*/) const override { return true; }
  bool takes_series_after(const Access& /*access*/) const override { return true; }

  void start_block(const RunningBlock& block) override;
  void end_block(const RunningBlock& block) override;
  void switch_to(const RunningBlock& block, uint32_t warp) override { running_ = &loads_[block.slot][warp]; }

  [[gnu::always_inline]] void request(const Access& request) override { add(request, 1); }
  void series(const Series& series) override { add(series.first, static_cast<uint32_t>(series.count)); }

 private:
  [[gnu::always_inline]] void add(const Access& request, uint32_t times) {
    if (request.buffer.space != device::Space::global || request.site.kind != AccessKind::load) return;
    *running_ += request.buffer.watched || all_watched_ ? times : 0;
  }

  bool all_watched_ = true;
  uint32_t warps_ = 0;
  std::vector<std::array<uint32_t, kMostWarps>> loads_;  ///< By slot and warp.
  uint32_t* running_ = nullptr;
  uint64_t requests_ = 0;
  Timetable timetable_;
};

}  // namespace warplab::analysis
