#include "grader/analysis/counts/counts.hpp"

#include <algorithm>
#include <numeric>

#include "grader/device/counter_table.hpp"

namespace warplab::analysis {

bool Counts::begin(const Context& context) {
  scene_ = &context.scene;
  instructions_.clear();
  instructions_.resize(2 * scene_->sites.size());
  recent_.assign(instructions_.size(), {});
  return true;
}

void Counts::begin_streak(const Access& request) {
  const AccessSite& site = request.site;
  const Shape& shape = request.shape;
  Instruction& instruction = instructions_[place_of(request)];
  Recent& recent = recent_[place_of(request)];
  if (instruction.tally) instruction.tally->end(recent.streak);
  const bool spans = static_cast<uint64_t>(shape.high - shape.low) > request.buffer.size;
  if (recent.buffer != &request.buffer || spans != instruction.spans) {
    const uint32_t width = site.rewrite.width ? site.rewrite.width : site.width;
    const auto place = instruction.tallies.try_emplace({request.buffer.name, spans}, request.buffer.space, site.kind,
                                                       width, site.bulk, site.matrices != 0);
    recent.buffer = &request.buffer;
    instruction.spans = spans;
    instruction.tally = &place.first->second;
  }
  Tally* const tally = instruction.tally;
  const Mask lanes = site.rewrite.aggregated ? shape.active & -shape.active : shape.active;
  const Address base = request.address - (site.rewrite.width > site.width ? request.address % site.rewrite.width : 0);
  if (!tally->begin(recent.streak, shape, base, lanes)) return;

  const int64_t offset = request.buffer.place(base).offset;
  device::Sample& worst = tally->worst();
  worst = {.buffer = request.buffer.name, .active = lanes, .block = block_->index, .warp = warp_};
  worst.phase = (base - offset) % device::kLineBytes;
  for (const int lane : Lanes(lanes)) worst.offsets[lane] = offset + shape.offsets[lane];
}

void Counts::series(const Series& series) {
  // After so many steps a request is at the same place in a line again, and so costs the same.
  const uint64_t period = device::kLineBytes / std::gcd<int64_t, int64_t>(series.step, device::kLineBytes);
  for (uint64_t i = 0; i < std::min(period, series.count); ++i) {
    request(series[i]);
    recent_[place_of(series.first)].streak.length +=
        (series.count - 1 - i) / period * series.first.site.rewrite.requests;
  }
}

void Counts::end_streaks() {
  for (size_t i = 0; i < instructions_.size(); ++i) {
    if (instructions_[i].tally) instructions_[i].tally->end(recent_[i].streak);
  }
}

void Counts::merge(Counts& other) {
  other.end_streaks();
  for (size_t i = 0; i < instructions_.size(); ++i) {
    for (auto& [key, theirs] : other.instructions_[i].tallies) {
      const auto [mine, fresh] = instructions_[i].tallies.try_emplace(key, theirs);
      if (!fresh) mine->second.merge(theirs);
    }
  }
}

void Counts::report(device::LaunchReport& report) {
  end_streaks();
  device::Counters counters;
  for (size_t i = 0; i < 2 * scene_->sites.size(); ++i) {
    const AccessSite& instruction = scene_->sites[i / 2];
    for (auto& [key, tally] : instructions_[i].tallies) {
      device::Site& site = report.sites.emplace_back(tally.site());
      site.where = scene_->line_of(instruction.where);
      site.spans_buffers = key.second;
      device::Sample& worst = site.worst;
      if (worst.active != 0)
        worst.array = scene_->array_at({worst.buffer, site.space, worst.offsets[first_lane(worst.active)]});
      // A card's counters of global memory miss texels. The sample stays, for the search for races between streams.
      if (instruction.texel && !scene_->launch.texels_count_as_global) {
        site = {.where = site.where, .kind = site.kind, .width = site.width, .worst = site.worst};
      }
      device::Counters own = device::counters_of(site);
      if (instruction.asynchronous) own[device::Counter::global_load_bytes] = 0;
      counters += own;
      if (instruction.bulk || instruction.texel) report.bulk_copies += own;
    }
  }
  report.counters = counters;
}

}  // namespace warplab::analysis
