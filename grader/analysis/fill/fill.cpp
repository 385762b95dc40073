#include "grader/analysis/fill/fill.hpp"

#include <algorithm>

namespace warplab::analysis {

bool Fill::begin(const Context& context) {
  all_watched_ = !context.scene.any_watched;
  warps_ = context.scene.warps_per_block();
  requests_ = 0;
  timetable_ = Timetable(context.scene.resident_blocks());
  return true;
}

void Fill::start_block(const RunningBlock& block) {
  if (loads_.size() <= block.slot) loads_.resize(block.slot + 1);
  loads_[block.slot] = {};
}

void Fill::end_block(const RunningBlock& block) {
  uint32_t duration = 0;
  for (const uint32_t loads : std::span(loads_[block.slot].data(), warps_)) {
    duration = std::max(duration, loads);
    requests_ += loads;
  }
  timetable_.add(block.turn, duration);
}

void Fill::merge(Fill& other) {
  requests_ += other.requests_;
  timetable_.merge(other.timetable_);
}

void Fill::report(device::LaunchReport& report) {
  report.fill = timetable_.finish();
  report.fill.requests = requests_;
}

}  // namespace warplab::analysis
