#include "grader/analysis/fill/timetable.hpp"

#include <algorithm>
#include <utility>

namespace warplab::analysis {

void Timetable::add(uint64_t turn, uint32_t duration) {
  if (turn != latest_.first + latest_.count || duration != latest_.duration || latest_.count == UINT32_MAX) {
    close_stretch();
    latest_ = {turn, 0, duration};
  }
  ++latest_.count;
}

void Timetable::close_stretch() {
  if (latest_.count != 0) early_.push(std::exchange(latest_, {}));
  for (; !early_.empty() && early_.top().first == next_turn_; early_.pop()) start(early_.top());
}

void Timetable::start(const Stretch& stretch) {
  next_turn_ = stretch.first + stretch.count;
  if (stretch.duration == 0) {
    fill_.idle_blocks += stretch.count;
    return;
  }
  for (uint32_t i = 0; i < stretch.count; ++i) {
    uint64_t end = stretch.duration;
    if (busy_until_.size() >= std::max<uint64_t>(slots_, 1)) {
      end += busy_until_.top();
      busy_until_.pop();
    }
    busy_until_.push(end);
    fill_.duration = std::max(fill_.duration, end);
  }
}

void Timetable::merge(Timetable& other) {
  for (other.close_stretch(); !other.early_.empty(); other.early_.pop()) early_.push(other.early_.top());
}

device::Fill Timetable::finish() {
  constexpr size_t kSlices = 64;
  for (close_stretch(); !early_.empty(); early_.pop()) start(early_.top());
  fill_.timeline.resize(kSlices);
  while (!busy_until_.empty()) {
    const uint64_t end = busy_until_.top();
    float slots = 0;
    for (; !busy_until_.empty() && busy_until_.top() == end; busy_until_.pop()) ++slots;
    const auto slices = static_cast<float>(static_cast<double>(end) * kSlices / fill_.duration);
    for (size_t i = 0; i < kSlices; ++i)
      fill_.timeline[i] += slots * std::clamp(slices - static_cast<float>(i), 0.0F, 1.0F);
  }
  return std::move(fill_);
}

}  // namespace warplab::analysis
