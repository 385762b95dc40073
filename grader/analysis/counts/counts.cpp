#include "grader/analysis/counts/counts.hpp"

namespace warplab::analysis {

bool Counts::begin(const Context& context) {
  scene_ = &context.scene;
  tallies_.clear();
  tallies_.resize(2 * scene_->sites.size());
  return true;
}

void Counts::add(const Access& request) {
  const AccessSite& site = request.site;
  const Shape& shape = request.shape;
  std::unique_ptr<Tally>& tally = tallies_[place_of(request)];
  if (!tally) {
    tally =
        std::make_unique<Tally>(request.buffer.space, site.kind, site.rewrite.width ? site.rewrite.width : site.width);
  }
  const Mask lanes = site.rewrite.aggregated ? shape.active & -shape.active : shape.active;
  const Address base = request.address - (site.rewrite.width > site.width ? request.address % site.rewrite.width : 0);
  if (!tally->add(shape, base, lanes, site.rewrite.requests)) return;

  const int64_t offset = request.buffer.place(base).offset;
  device::Sample& worst = tally->worst();
  worst = {.buffer = request.buffer.name, .active = lanes, .block = block_->index, .warp = warp_};
  worst.phase = (base - offset) % device::kLineBytes;
  for (const int lane : Lanes(lanes)) worst.offsets[lane] = offset + shape.offsets[lane];
}

void Counts::merge(Counts& other) {
  for (size_t i = 0; i < tallies_.size(); ++i) {
    if (!tallies_[i]) {
      tallies_[i] = std::move(other.tallies_[i]);
    } else if (other.tallies_[i]) {
      tallies_[i]->merge(*other.tallies_[i]);
    }
  }
}

void Counts::report(device::LaunchReport& report) {
  device::Counters counters;
  for (size_t i = 0; i < tallies_.size(); ++i) {
    if (!tallies_[i]) continue;
    const AccessSite& instruction = scene_->sites[i / 2];
    device::Site& site = report.sites.emplace_back(tallies_[i]->site());
    site.where = scene_->line_of(instruction.where);
    device::Counters own = counters_of(site);
    if (instruction.asynchronous) own[device::Counter::global_load_bytes] = 0;
    counters += own;
    if (instruction.bulk) report.bulk_copies += own;
  }
  report.counters = counters;
}

}  // namespace warplab::analysis
