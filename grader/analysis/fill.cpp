#include "grader/analysis/fill.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <vector>

namespace warplab::analysis {

device::Fill model_fill(std::span<const uint32_t> block_durations, uint64_t requests, uint64_t slots) {
  constexpr size_t kSlices = 64;
  device::Fill fill{.requests = requests};
  // A slot is refilled the moment it is free, so each is busy from time 0 until its last block ends.
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> busy_until;
  for (const uint32_t duration : block_durations) {
    if (duration == 0) {
      ++fill.idle_blocks;
      continue;
    }
    uint64_t start = 0;
    if (busy_until.size() >= std::max<uint64_t>(slots, 1)) {
      start = busy_until.top();
      busy_until.pop();
    }
    busy_until.push(start + duration);
    fill.duration = std::max(fill.duration, start + duration);
  }
  fill.timeline.resize(kSlices);
  for (; !busy_until.empty(); busy_until.pop()) {
    const auto slices = static_cast<float>(static_cast<double>(busy_until.top()) * kSlices / fill.duration);
    for (size_t i = 0; i < kSlices; ++i) fill.timeline[i] += std::clamp(slices - static_cast<float>(i), 0.0F, 1.0F);
  }
  return fill;
}

}  // namespace warplab::analysis
