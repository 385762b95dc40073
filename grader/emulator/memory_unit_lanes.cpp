// The memory unit's slow path, which goes lane by lane: local memory, lanes in different buffers, and mistakes.

#include <algorithm>

#include "grader/analysis/observers.hpp"
#include "grader/emulator/address_map.hpp"
#include "grader/emulator/memory_unit.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator {
namespace {

using analysis::Access;
using device::Hazard;
using device::Space;

// In the units of Launch::work_limit.
constexpr int kWorkOfNewShape = 12, kWorkOfLoneLane = 8;

const analysis::Buffer kLocalMemory{"local memory", Space::local, kLocalWindow, kWindowBytes};

}  // namespace

std::byte* MemoryUnit::Window::bytes(const Warp& warp, Address address) const {
  return (region ? region->data : warp.shared() + buffer->origin) + (address - begin);
}

Target MemoryUnit::resolve_each(Warp& warp, uint32_t index, const Address* addresses, Mask lanes,
                                const std::byte* incoming) {
  const AccessSite& site = job_.sites[index];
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

}  // namespace warplab::emulator
