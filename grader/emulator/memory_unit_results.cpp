// What a MemoryUnit has gathered by the end of a launch.

#include <algorithm>

#include "grader/emulator/core.hpp"
#include "grader/emulator/memory_unit.hpp"

namespace warplab::emulator {

using analysis::Shadow;

MemoryUnit::~MemoryUnit() {
  for (Region* region : regions_) {
    Trace& trace = *region->traces[core_.index()];
    trace.read.take_count();
    trace.written.take_count();
    trace.in_use = false;
  }
}

void MemoryUnit::merge(MemoryUnit& other) {
  for (uint32_t i = 0; i < states_.size(); ++i) {
    if (!other.states_[i]) continue;
    for (auto* theirs : {&other.states_[i]->global, &other.states_[i]->shared}) {
      if (!theirs->has_value()) continue;
      analysis::Tally& tally = theirs->value().tally;
      counted(state_of(i), tally.site().space).tally.merge(tally);
    }
  }
  for (Region* region : other.regions_) {
    Window window{.region = region};
    open(window);
    window.trace->read.merge(region->traces[other.core_.index()]->read);
    window.trace->written.merge(region->traces[other.core_.index()]->written);
  }
}

bool MemoryUnit::overlaps(const MemoryUnit& other) const {
  const auto touched = [](const Core& core, const Trace& trace, uint64_t offset, bool only_writes) {
    // Without a shadow, or once tags have started again, any byte of the sector may be meant.
    if (!trace.shadowed || !core.remembers_launch()) return true;
    const analysis::Tag read = only_writes ? 0 : trace.shadow.at(Shadow::reader, offset);
    return std::max(trace.shadow.at(Shadow::writer, offset), read) >= core.first_tag();
  };
  for (const Region* region : regions_) {
    const Trace& mine = *region->traces[core_.index()];
    const Trace* theirs = region->traces[other.core_.index()].get();
    if (!theirs || !theirs->in_use) continue;
    const auto clash = [&](uint64_t sector) {
      const uint64_t end = std::min((sector + 1) * device::kSectorBytes, region->padding + region->size);
      for (uint64_t offset = sector * device::kSectorBytes; offset < end; ++offset) {
        if (touched(core_, mine, offset, true) && touched(other.core_, *theirs, offset, false)) return true;
      }
      return false;
    };
    if (mine.written.any_in_both(theirs->read, clash) || mine.written.any_in_both(theirs->written, clash)) return true;
  }
  return false;
}

void MemoryUnit::report(device::LaunchReport& report) {
  device::Counters counters;
  for (size_t i = 0; i < states_.size(); ++i) {
    if (!states_[i]) continue;
    for (auto* counted : {&states_[i]->global, &states_[i]->shared}) {
      if (!counted->has_value() || counted->value().tally.site().requests == 0) continue;
      device::Site& site = report.sites.emplace_back(counted->value().tally.site());
      site.where = job_.line_of(job_.program.sites[i].where);
      device::Counters own = analysis::counters_of(site);
      if (job_.program.sites[i].asynchronous) own[device::Counter::global_load_bytes] = 0;
      counters += own;
    }
  }
  report.counters = counters;

  std::sort(regions_.begin(), regions_.end(), [](const Region* a, const Region* b) { return a->begin < b->begin; });
  for (Region* region : regions_) {
    Trace& trace = *region->traces[core_.index()];
    report.footprints.push_back({region->name, trace.read.take_count(), trace.written.take_count()});
    region->written |= report.footprints.back().written_sectors != 0;
  }
}

}  // namespace warplab::emulator
