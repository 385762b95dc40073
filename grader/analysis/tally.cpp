#include "grader/analysis/tally.hpp"

#include <tuple>

namespace warplab::analysis {

Tally::Tally(device::Space space, AccessKind kind, uint32_t width)
    : site_{.space = space, .kind = kind, .width = width} {}

bool Tally::measure(const Shape& shape, Address base, Mask counted, size_t phase) {
  WarpAccess access{site_.kind, site_.width, counted};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    access.addresses[lane] = (base + shape.offsets[lane]) & ~Address{site_.width - 1};
  }
  const Cost cost = site_.space == device::Space::global ? global_cost(access) : shared_cost(access);
  costs_[phase] = cost;
  known_[phase] = true;
  const int rank = cost.excess() * (kWarpSize + 1) + cost.lanes;
  if (rank <= worst_rank_) return false;
  worst_rank_ = rank;
  return true;
}

void Tally::merge(const Tally& other) {
  const device::Site& more = other.site_;
  site_.requests += more.requests;
  site_.active_lanes += more.active_lanes;
  site_.bytes += more.bytes;
  site_.sectors += more.sectors;
  site_.lines += more.lines;
  site_.wavefronts += more.wavefronts;
  site_.ideal += more.ideal;
  const auto order = [](int rank, const device::Dim3& block) { return std::tuple(-rank, block.z, block.y, block.x); };
  if (order(other.worst_rank_, more.worst.block) < order(worst_rank_, site_.worst.block)) {
    worst_rank_ = other.worst_rank_;
    site_.worst = more.worst;
  }
}

device::Counters counters_of(const device::Site& site) {
  using enum device::Counter;
  const auto pick = [&](device::Counter load, device::Counter store, device::Counter atomic) {
    return site.kind == AccessKind::load ? load : site.kind == AccessKind::store ? store : atomic;
  };
  device::Counters counters;
  if (site.space == device::Space::shared) {
    counters[pick(shared_load_requests, shared_store_requests, shared_atomic_requests)] = site.requests;
    counters[pick(shared_load_wavefronts, shared_store_wavefronts, shared_atomic_wavefronts)] = site.wavefronts;
    return counters;
  }
  counters[pick(global_load_requests, global_store_requests, global_atomic_requests)] = site.requests;
  counters[pick(global_load_sectors, global_store_sectors, global_atomic_sectors)] = site.sectors;
  counters[global_lines] = site.lines;
  if (site.kind != AccessKind::atomic) {
    counters[site.kind == AccessKind::load ? global_load_bytes : global_store_bytes] = site.bytes;
    counters[site.kind == AccessKind::load ? global_load_lines : global_store_lines] = site.lines;
  }
  return counters;
}

}  // namespace warplab::analysis
