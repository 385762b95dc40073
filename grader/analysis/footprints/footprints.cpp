#include "grader/analysis/footprints/footprints.hpp"

#include <algorithm>

namespace warplab::analysis {

bool Footprints::begin(const Context& context) {
  take_footprints();
  const Scene& scene = context.scene;
  scale_ =
      scene.launch.scales ? static_cast<double>(scene.launch.grid.volume()) / static_cast<double>(scene.blocks) : 1;
  return true;
}

void Footprints::series(const Series& series) {
  const Access& first = series.first;
  set_for(first).add_series(first.shape, first.buffer.position(first.address), series.step, series.count);
}

void Footprints::merge(Footprints& other) {
  for (const Buffer* buffer : other.touched_) {
    touch(*buffer).read.merge(other.sectors_[*buffer].read);
    touch(*buffer).written.merge(other.sectors_[*buffer].written);
  }
}

void Footprints::report(device::LaunchReport& report) { report.footprints = take_footprints(); }

void Footprints::release(const Buffer& buffer) {
  std::erase(touched_, &buffer);
  sectors_.erase(buffer);
}

std::vector<device::Footprint> Footprints::take_footprints() {
  std::sort(touched_.begin(), touched_.end(), [](const Buffer* a, const Buffer* b) { return a->begin < b->begin; });
  std::vector<device::Footprint> footprints;
  footprints.reserve(touched_.size());
  for (const Buffer* buffer : touched_) {
    Sectors& sectors = sectors_[*buffer];
    const Address origin = buffer->begin - buffer->origin;
    const Address first = origin + sectors.written.low(), last = origin + sectors.written.high();
    // The blocks that did not run are taken to touch other sectors, as long as there are any.
    const auto count = [&](SectorSet& set) {
      const uint64_t all = (buffer->origin % device::kSectorBytes + buffer->size - 1) / device::kSectorBytes + 1;
      return std::min(all, static_cast<uint64_t>(static_cast<double>(set.take_count()) * scale_));
    };
    footprints.push_back({buffer->name, count(sectors.read), count(sectors.written), first, last});
    sectors.touched = false;
  }
  touched_.clear();
  return footprints;
}

}  // namespace warplab::analysis
