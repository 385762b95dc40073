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
using device::Hazard;
using device::Space;

// In the units of Launch::work_limit. Nothing is charged that depends on what a runner has cached.
constexpr int kWorkOfRequest = 6, kWorkOfRun = 3, kWorkOfNewShape = 12, kWorkOfLoneLane = 8;

const analysis::Buffer kLocalMemory{"local memory", Space::local, kLocalWindow, kWindowBytes};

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

template <class A>
[[gnu::noinline]] void reshape(Shape& shape, const A* addresses, Mask lanes, uint32_t width) {
  std::array<Address, kWarpSize> wide;
  std::copy_n(addresses, kWarpSize, wide.begin());
  shape.assign(wide.data(), lanes, width);
}

}  // namespace

MemoryUnit::MemoryUnit(Runner& runner, const Job& job) : runner_(runner), job_(job), states_(job.sites.size() + 1) {}

[[gnu::always_inline]] inline std::byte* MemoryUnit::Window::bytes(const Warp& warp, Address address) const {
  return (region ? region->data : warp.block().shared() + buffer->origin) + (address - begin);
}

[[gnu::always_inline]] inline void MemoryUnit::tell_of_request(const Access& request) {
  if (request.site.rewrite.requests == 0) return;
  const Space space = request.buffer.space;
  runner_.observers.tell([&](auto& observer) {
    if (space == Space::global || space == Space::shared) return observer.request(request);
    space == Space::local ? observer.local_request(request) : observer.constant_request(request);
  });
}

template <class A>
[[gnu::always_inline]] inline Target MemoryUnit::resolve(Warp& warp, uint32_t index, SiteState& state,
                                                         const A* addresses, int64_t offset, Mask lanes,
                                                         const std::byte* incoming) {
  const AccessSite& site = state.site;
  const Shape& shape = state.shape;
  if (!shape.matches(addresses, lanes)) reshape(state.shape, addresses, lanes, site.width);
  runner_.work_left -= kWorkOfRequest + kWorkOfRun * shape.run_count;

  const Address base = generic_address(site.space, addresses[first_lane(lanes)] + offset);
  const bool aligned = ((base | shape.offset_bits) & (site.width - 1)) == 0;
  if (!aligned || !(state.window.holds(shape, base) || retarget(state, base))) [[unlikely]] {
    return resolve_each(warp, index, generic_addresses(site.space, addresses, offset).data(), lanes, incoming);
  }
  const analysis::Buffer& buffer = *state.window.buffer;
  std::byte* bytes = state.window.bytes(warp, base);
  if (sizeof(A) == sizeof(Address) && shape.linear) analysis::prefetch_after(bytes, device::kLineBytes);
  const Access access{index, site, buffer, shape, base, bytes, incoming};
  analysis::Observers& observers = runner_.observers;
  if (buffer.space == Space::constant) [[unlikely]] {
    tell_of_request(access);
    return {site, shape, bytes};
  }
  if (site.rewrite.requests != 0) [[likely]]
    observers.tell([&](auto& observer) { observer.request(access); });
  observers.tell([&](auto& observer) { observer.access(access); });
  return {site, shape, bytes};
}

Target MemoryUnit::resolve(Warp& warp, uint32_t index, const std::byte* addresses, int64_t offset, Mask lanes,
                           const std::byte* incoming) {
  SiteState& state = states_[index] ? *states_[index] : state_of(index);
  // The warps' registers have pushed the sites out of the cache since the last warp was here, and the next is likely.
  const auto next = reinterpret_cast<uintptr_t>(states_[index + 1].get());
  for (uintptr_t line = 0; line < 3; ++line)
    __builtin_prefetch(reinterpret_cast<void*>(next + line * sizeof(CacheLine)));
  if (state.site.wide_address) {
    return resolve(warp, index, state, reinterpret_cast<const uint64_t*>(addresses), offset, lanes, incoming);
  }
  return resolve(warp, index, state, reinterpret_cast<const uint32_t*>(addresses), offset, lanes, incoming);
}

void MemoryUnit::request_only(uint32_t index, const std::byte* addresses, int64_t offset, Mask lanes) {
  SiteState& state = state_of(index);
  const auto first_address = [&](const auto* each) {
    if (!state.shape.matches(each, lanes)) reshape(state.shape, each, lanes, state.site.width);
    return generic_address(state.site.space, each[first_lane(lanes)] + offset);
  };
  const Address base = state.site.wide_address ? first_address(reinterpret_cast<const uint64_t*>(addresses))
                                               : first_address(reinterpret_cast<const uint32_t*>(addresses));
  if (!state.window.holds(base, state.site.width)) {
    const std::optional<Window> window = locate(state.site, base);
    if (!window) return;
    state.window = *window;
  }
  tell_of_request({index, state.site, *state.window.buffer, state.shape, base});
}

bool MemoryUnit::retarget(SiteState& state, Address base) {
  std::optional<Window> window = locate(state.site, base);
  if (!window || !window->holds(state.shape, base) || !usable(state.site, *window)) return false;
  if (beyond_snapshot(state.site, *window)) return false;
  note_use(state.site, *window);
  state.window = *window;
  return true;
}

/// The slow path: local memory, lanes in different buffers, and mistakes.
Target MemoryUnit::resolve_each(Warp& warp, uint32_t index, const Address* addresses, Mask lanes,
                                const std::byte* incoming) {
  const AccessSite& site = states_[index]->site;
  std::array<Address, kWarpSize> pointers{};
  // A card would count an access that strays from its buffer, so it is part of its space's request here too.
  struct Request {
    Mask lanes = 0;
    const analysis::Buffer* first = nullptr;
  };
  std::array<Request, 4> requests;
  const auto add_to_request = [&](const analysis::Buffer& buffer, Mask group) {
    Request& request = requests[static_cast<size_t>(buffer.space)];
    request = {request.lanes | group, request.first ? request.first : &buffer};
  };
  Mask allowed = 0;
  for (Mask rest = lanes; rest != 0;) {
    const int lane = first_lane(rest);
    const Address address = addresses[lane];
    if (in_window(address, kLocalWindow) && (site.space == ptx::Space::local || site.space == ptx::Space::generic)) {
      pointers[lane] = reinterpret_cast<Address>(resolve_local(warp, lane, site, address));
      allowed |= Mask{pointers[lane] != 0} << lane;
      if (runner_.observers.hears_local()) add_to_request(kLocalMemory, Mask{1} << lane);
      rest &= rest - 1;
      runner_.work_left -= 1;
      continue;
    }
    runner_.work_left -= kWorkOfLoneLane;
    std::optional<Window> window = locate(site, address);
    const auto good = [&](Address a) { return window->holds(a, site.width) && a % site.width == 0; };
    Mask group = Mask{1} << lane;
    if (!window) {
      runner_.findings.wild_access(warp, lane, site, address);
    } else if (beyond_snapshot(site, *window)) {
      runner_.stop(device::Outcome::trap, site.where, {});
    } else if (!usable(site, *window) || !good(address)) {
      const Hazard hazard = window->region && window->region->freed ? Hazard::use_after_free
                            : !usable(site, *window)                ? Hazard::invalid_address
                            : window->holds(address, site.width)    ? Hazard::misaligned
                                                                    : Hazard::out_of_bounds;
      runner_.findings.bad_access(hazard, warp, lane, site, window->buffer->place(address));
    } else {
      for (const int other : Lanes(rest)) group |= Mask{good(addresses[other])} << other;
      note_use(site, *window);
      scratch_.assign(addresses, group, site.width);
      const std::byte* base = window->bytes(warp, address);
      const Access access{index, site, *window->buffer, scratch_, address, base, incoming};
      if (access.buffer.space != Space::constant)
        runner_.observers.tell([&](auto& observer) { observer.access(access); });
      for (const int other : Lanes(group)) pointers[other] = reinterpret_cast<Address>(base) + scratch_.offsets[other];
      allowed |= group;
      runner_.work_left -= kWorkOfNewShape;
    }
    if (window) add_to_request(*window->buffer, group);
    rest &= ~group;
  }

  for (const Request& request : requests) {
    if (request.lanes == 0) continue;
    scratch_.assign(addresses, request.lanes, site.width);
    tell_of_request({index, site, *request.first, scratch_, addresses[first_lane(request.lanes)]});
    if (request.first->space <= Space::shared) runner_.work_left -= kWorkOfNewShape + std::popcount(lanes);
  }
  if (allowed == 0) {
    scratch_ = {};
    return {site, scratch_, nullptr};
  }
  scratch_.assign(pointers.data(), allowed, site.width);
  return {site, scratch_, reinterpret_cast<std::byte*>(pointers[first_lane(allowed)])};
}

std::byte* MemoryUnit::resolve_local(Warp& warp, int lane, const AccessSite& site, Address address) {
  const auto offset = static_cast<int32_t>(address - kLocalWindow);
  std::optional<Place> nearest;
  const auto distance = [](const Place& p) { return std::max(-p.offset, p.offset - p.end); };
  for (const Frame* frame = &warp.frame(); frame; frame = frame->caller) {
    for (const std::vector<StackVariable>* variables : {&frame->code->stack_variables, &frame->allocations}) {
      for (const StackVariable& variable : *variables) {
        const Place place{"local memory", Space::local, int64_t{offset} - frame->stack_base - variable.offset, 0,
                          variable.size};
        if (place.offset >= 0 && place.offset + site.width <= place.end) {
          if (offset % site.width == 0) return warp.stack.at(lane, offset);
          runner_.findings.bad_access(Hazard::misaligned, warp, lane, site, place);
          return nullptr;
        }
        if (!nearest || distance(place) < distance(*nearest)) nearest = place;
      }
    }
  }
  runner_.findings.bad_access(Hazard::out_of_bounds, warp, lane, site,
                              nearest.value_or(Place{"local memory", Space::local, offset}));
  return nullptr;
}

bool MemoryUnit::repeats_poll(const Warp& warp, uint32_t index, const Target& target) {
  const std::pair poll(target.base, warp.block().turn() * analysis::kMostWarps + warp.index());
  return std::exchange(states_[index]->last_poll, poll) == poll;
}

std::byte* MemoryUnit::peek(Warp& warp, int lane, Address address) {
  if (in_window(address, kLocalWindow)) {
    const Frame& frame = warp.frame();
    const uint64_t offset = address - kLocalWindow;
    return offset < frame.stack_end() ? warp.stack.at(lane, offset) : nullptr;
  }
  const std::optional<Window> window = locate({}, address);
  if (!window || !window->holds(address, 1) || !usable({}, *window)) return nullptr;
  return window->bytes(warp, address);
}

MemoryUnit::SiteState& MemoryUnit::state_of(uint32_t site) {
  if (!states_[site]) states_[site] = std::make_unique<SiteState>(SiteState{job_.sites[site]});
  return *states_[site];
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
  for (const auto& state : states_) {
    if (state && state->window.region == &region) state->window = {};
  }
}

}  // namespace warplab::emulator
