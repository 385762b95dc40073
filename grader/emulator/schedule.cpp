#include "grader/emulator/schedule.hpp"

#include <numeric>

namespace warplab::emulator {

std::vector<uint32_t> start_order(const analysis::Scene& scene) {
  constexpr uint64_t kMostBlocksArranged = 1 << 16;
  if (scene.launch.order.sequence == device::Order::Sequence::forward) return {};
  std::vector<uint32_t> blocks(std::min(scene.blocks, kMostBlocksArranged));
  std::iota(blocks.begin(), blocks.end(), 0);
  Schedule schedule(scene.launch.order);
  const uint64_t wave = std::max<uint64_t>(scene.resident_blocks(), 1);
  for (size_t first = 0; first < blocks.size(); first += wave) {
    schedule.arrange(std::span(blocks).subspan(first, std::min(wave, blocks.size() - first)));
  }
  return blocks;
}

}  // namespace warplab::emulator
