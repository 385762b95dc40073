#include "grader/emulator/memory_unit.hpp"

#include <algorithm>
#include <atomic>

#include "grader/analysis/observers.hpp"
#include "grader/emulator/address_map.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator {
namespace {

using analysis::Access;
using analysis::Shape;
using device::Space;

// In the units of Launch::work_limit. Nothing is charged that depends on what a runner has cached.
constexpr int kWorkOfRequest = 6, kWorkOfRun = 3;

Address generic_address(ptx::Space space, Address address) {
  if (space == ptx::Space::shared) return kSharedWindow + address % kWindowBytes;
  return space == ptx::Space::local ? kLocalWindow + address % kWindowBytes : address;
}

template <class A>
[[gnu::noinline]] std::array<Address, kWarpSize> generic_addresses(ptx::Space space, const A* addresses,
                                                                   int64_t offset) {
  std::array<Address, kWarpSize> each;
  for (int lane = 0; lane < kWarpSize; ++lane) each[lane] = generic_address(space, addresses[lane] + offset);
  return each;
}

/// Returns `use(addresses)`, with them as the site has them.
template <class Use>
auto with_addresses(const AccessSite& site, const std::byte* addresses, Use use) {
  return site.wide_address ? use(reinterpret_cast<const uint64_t*>(addresses))
                           : use(reinterpret_cast<const uint32_t*>(addresses));
}

/// Asks the processor for the bytes that follow a request's, which the next warp or the next block is likely to want.
/// The processor cannot tell, as the requests in between go elsewhere.
[[gnu::always_inline]] inline void prefetch_next(const Shape& shape, const std::byte* bytes) {
  if (!shape.linear) return;
  const int64_t length = shape.stride == static_cast<int32_t>(shape.width) ? int64_t{kWarpSize} * shape.width : 0;
  int64_t line = 0;
  do {
    analysis::prefetch_after(bytes, std::max<int64_t>(length, device::kLineBytes) + line);
  } while ((line += device::kLineBytes) < length);
}

/// Lets the compiler leave out what observers do for other kinds of access.
template <Space kSpace, bool kLoads>
[[gnu::always_inline]] inline const Access& known(const Access& access) {
  if (access.buffer.space != kSpace || (access.site.kind == AccessKind::load) != kLoads) __builtin_unreachable();
  return access;
}

}  // namespace

MemoryUnit::MemoryUnit(Runner& runner, const Job& job)
    : runner_(runner), job_(job), tracks_(job.sites.size()), states_(job.sites.size()) {
  for (uint32_t site = 0; site < tracks_.size(); ++site) tracks_[site].index = site;
}

void MemoryUnit::tell_of_request(const Access& request) {
  if (request.site.rewrite.requests == 0) return;
  const Space space = request.buffer.space;
  runner_.observers.tell([&](auto& observer) {
    if (space == Space::global || space == Space::shared) return observer.request(request);
    space == Space::local ? observer.local_request(request) : observer.constant_request(request);
  });
}

template <class A, Space kSpace, bool kLoads>
Target MemoryUnit::follow_track(Track& track, Warp& warp, const std::byte* addresses, int64_t offset, Mask lanes,
                                const std::byte* incoming) {
  const A* each = reinterpret_cast<const A*>(addresses);
  const Shape& shape = *track.shape;
  const uint64_t along = each[first_lane(lanes)] + offset - track.lowest;
  const Address base = track.generic + along;
  if (along > track.room || (along & track.misalignment) != 0 || !shape.matches(each, lanes)) [[unlikely]] {
    return start_track(track, warp, addresses, offset, lanes, incoming);
  }
  Runner& runner = warp.runner();
  const AccessSite& site = *track.site;
  const analysis::Buffer& buffer = *track.buffer;
  std::byte* const bytes = kSpace == Space::shared ? warp.shared() + (track.storage + along)
                                                   : reinterpret_cast<std::byte*>(track.storage + along);
  if (kSpace == Space::global) prefetch_next(shape, bytes);
  runner.work_left -= track.work;

  analysis::Observers& observers = runner.observers;
  const Access access{track.index, site, buffer, shape, base, bytes, incoming};
  if constexpr (kSpace == Space::constant) {
    runner.memory.tell_of_request(access);
  } else {
    if (site.rewrite.requests != 0) [[likely]]
      observers.tell([&](auto& observer) { observer.request(known<kSpace, kLoads>(access)); });
    observers.tell([&](auto& observer) { observer.access(known<kSpace, kLoads>(access)); });
  }
  if (kSpace == Space::shared && kLoads && observers.only_count_loads_from(buffer))
    runner.memory.untold_ |= track.variable;
  if constexpr (kSpace == Space::global) {
    const auto step = static_cast<int64_t>(along - std::exchange(track.along, along));
    if (std::exchange(track.turn, runner.memory.turn_) == runner.memory.turn_ &&
        std::exchange(track.step, step) == step && site.is_plain() && site.rewrite.requests != 0 &&
        observers.take_series_after(access)) {
      runner.memory.begin_series(track);
    }
  }
  return {site, shape, bytes};
}

void MemoryUnit::begin_series(Track& track) {
  track.outside_series = std::exchange(track.follow, follow_series);
  track.lone_lane = std::has_single_bit(track.shape->active) ? track.shape->active : 0;
  if (std::exchange(states_[track.index].listed_in, turn_) != turn_) in_series_.push_back(&track);
}

Target MemoryUnit::follow_series(Track& track, Warp& warp, const std::byte* addresses, int64_t offset, Mask lanes,
                                 const std::byte* incoming) {
  const auto* each = reinterpret_cast<const Address*>(addresses);
  const Shape& shape = *track.shape;
  Runner& runner = warp.runner();
  if (shape.matches(each, lanes)) {
    if (std::byte* bytes = track.step_to(each[first_lane(lanes)] + offset - track.lowest, runner.work_left)) {
      prefetch_next(shape, bytes);
      return {*track.site, shape, bytes};
    }
  }
  runner.memory.end_series(track);
  return track.follow(track, warp, addresses, offset, lanes, incoming);
}

void MemoryUnit::end_series(Track& track) {
  track.follow = track.outside_series;
  track.lone_lane = 0;
  const uint64_t count = std::exchange(track.untold, 0);
  if (count == 0) return;
  const Address first = track.generic + track.along - (count - 1) * track.step;
  const analysis::Series series{{track.index, *track.site, *track.buffer, *track.shape, first}, track.step, count};
  runner_.observers.tell([&](auto& observer) { observer.series(series); });
}

void MemoryUnit::end_all_series() {
  for (Track* track : in_series_) {
    if (track->follow == follow_series) end_series(*track);
  }
  in_series_.clear();
}

Target MemoryUnit::start_track(Track& track, Warp& warp, const std::byte* addresses, int64_t offset, Mask lanes,
                               const std::byte* incoming) {
  MemoryUnit& unit = warp.runner().memory;
  unit.tell_the_untold(track);
  const uint32_t index = track.index;
  const AccessSite& site = unit.job_.sites[index];
  return with_addresses(site, addresses, [&](const auto* each) {
    if (unit.lay_track(index, each, offset, lanes))
      return track.follow(track, warp, addresses, offset, lanes, incoming);
    unit.runner_.work_left -= kWorkOfRequest + kWorkOfRun * track.shape->run_count;
    return unit.resolve_each(warp, index, generic_addresses(site.space, each, offset).data(), lanes, incoming);
  });
}

void MemoryUnit::tell_the_untold(Track& track) {
  if (track.untold == 0) return;
  runner_.observers.tell([&](auto& observer) { observer.repeated_loads(track.index, track.untold); });
  track.untold = 0;
}

void MemoryUnit::tell_the_untold() {
  for (Track& track : tracks_) tell_the_untold(track);
}

template <class A>
const Shape& MemoryUnit::shape_of(uint32_t index, const A* addresses, Mask lanes) {
  constexpr uint32_t kMostNewShapes = 40;
  const Shape*& shape = tracks_[index].shape;
  if (shape && shape->matches(addresses, lanes)) return *shape;
  SiteState& state = states_[index];
  const uint32_t width = job_.sites[index].width;
  if (state.new_shapes < kMostNewShapes) {
    const size_t before = shapes_.size();
    shape = shapes_.find(addresses, lanes, width);
    state.new_shapes += !shape || shapes_.size() != before;
    if (shape) return *shape;
  }
  if (!state.own_shape) state.own_shape = std::make_unique<Shape>();
  state.own_shape->assign(addresses, lanes, width);
  return *(shape = state.own_shape.get());
}

template <class A>
bool MemoryUnit::lay_track(uint32_t index, const A* addresses, int64_t offset, Mask lanes) {
  const AccessSite& site = job_.sites[index];
  const Shape& shape = shape_of(index, addresses, lanes);
  Track& track = tracks_[index];
  track.follow = start_track;
  track.variable = 0;
  const Address own = addresses[first_lane(lanes)] + offset, base = generic_address(site.space, own);
  if (((base | shape.offset_bits) & (site.width - 1)) != 0) return false;

  const uint64_t reach = static_cast<uint64_t>(shape.high) - shape.low;
  const auto holds = [&](const Window& w) { return reach < w.size && w.holds(base + shape.low, reach + shape.width); };
  Window& window = states_[index].window;
  if (!holds(window)) {
    const std::optional<Window> found = locate(site, base);
    if (!found || !holds(*found) || !usable(site, *found) || beyond_snapshot(site, *found)) return false;
    note_use(site, *found);
    window = *found;
  }

  const auto for_space = [&]<Space kSpace>() -> Track::Follow* {
    return site.kind == AccessKind::load ? follow_track<A, kSpace, true> : follow_track<A, kSpace, false>;
  };
  Track::Follow* follow = for_space.template operator()<Space::shared>();
  if (window.region) {
    // No allocation has an address of 32 bits.
    if constexpr (sizeof(A) < sizeof(Address))
      return false;
    else
      follow = window.region->constant() ? follow_track<A, Space::constant, true>
                                         : for_space.template operator()<Space::global>();
  }
  const Address generic = window.begin - shape.low;
  const uintptr_t start = window.region ? reinterpret_cast<uintptr_t>(window.region->data) : window.buffer->origin;
  // Narrower loads cost more or less with their place in a word.
  const bool repeatable = !window.region && window.buffer->id < 32 && site.width >= 4 && lanes == kAllLanes;
  // A buffer need not start at a multiple of the width, but the track does.
  const uint64_t skipped = -generic & (site.width - 1);
  track = {.follow = follow,
           .shape = &shape,
           .lowest = own - (base - generic) + skipped,
           .room = window.size - reach - shape.width - skipped,
           .storage = start - shape.low + skipped,
           .variable = repeatable ? 1U << window.buffer->id : 0,
           .misalignment = site.width - 1,
           .work = static_cast<uint32_t>(kWorkOfRequest + kWorkOfRun * shape.run_count),
           .index = index,
           .generic = generic + skipped,
           .site = &site,
           .buffer = window.buffer};
  return true;
}

void MemoryUnit::request_only(uint32_t index, const std::byte* addresses, int64_t offset, Mask lanes) {
  const AccessSite& site = job_.sites[index];
  with_addresses(site, addresses, [&](const auto* each) {
    const Shape& shape = shape_of(index, each, lanes);
    tracks_[index].follow = start_track;
    const Address base = generic_address(site.space, each[first_lane(lanes)] + offset);
    Window& window = states_[index].window;
    if (!window.holds(base, site.width)) {
      const std::optional<Window> found = locate(site, base);
      if (!found) return;
      window = *found;
    }
    tell_of_request({index, site, *window.buffer, shape, base});
  });
}

bool MemoryUnit::repeats_poll(const Warp& warp, uint32_t index, const Target& target) {
  const std::pair poll(target.base, warp.block().turn() * analysis::kMostWarps + warp.index());
  return std::exchange(states_[index].last_poll, poll) == poll;
}

std::optional<MemoryUnit::Window> MemoryUnit::locate(const AccessSite& site, Address address) {
  if (in_window(address, kSharedWindow)) {
    const std::vector<analysis::Buffer>& variables = job_.shared;
    if (variables.empty() || (site.space != ptx::Space::shared && site.space != ptx::Space::generic)) return {};
    const uint64_t slot =
        std::clamp<uint64_t>((address - kSharedWindow + kSharedSpacing / 2) / kSharedSpacing, 1, variables.size());
    const analysis::Buffer& variable = variables[slot - 1];
    return Window{variable.begin, variable.size, &variable};
  }
  Region* region = job_.memory.nearest(address);
  if (!region) return {};
  return Window{region->begin, region->size, region, region};
}

bool MemoryUnit::usable(const AccessSite& site, const Window& window) {
  return !window.region || (!window.region->freed && (!window.region->constant() || site.kind == AccessKind::load));
}

bool MemoryUnit::beyond_snapshot(const AccessSite& site, const Window& window) const {
  return runner_.speculative && site.kind != AccessKind::load && window.region &&
         !job_.lists_as_writable(*window.region);
}

void MemoryUnit::note_use(const AccessSite& site, const Window& window) {
  // The runners of a shared launch may all get here.
  if (window.region && site.kind != AccessKind::load) std::atomic_ref(window.region->written).store(true);
}

void MemoryUnit::forget(Region& region) {
  end_turn();
  for (size_t site = 0; site < states_.size(); ++site) {
    if (states_[site].window.region != &region) continue;
    states_[site].window = {};
    tracks_[site].follow = start_track;
  }
}

}  // namespace warplab::emulator
