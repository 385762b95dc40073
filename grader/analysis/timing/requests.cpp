#include "grader/analysis/timing/requests.hpp"

#include <algorithm>

#include "grader/analysis/counts/rules.hpp"

namespace warplab::analysis {
namespace {

using device::Space;

/// A card keeps each word of a warp's 32 stacks together, as one line.
void add_local_lines(const WarpAccess& access, Address stack, LinesTouched& touched) {
  for (const int lane : Lanes(access.active)) {
    const Address first = (access.addresses[lane] - stack) / 4 % (1 << 19);
    for (Address word = first; word < first + std::min((access.width + 3) / 4, 4U); ++word) {
      touched.add(word * device::kLineBytes + Address{4} * lane, 4);
    }
  }
}

int lanes_in_fullest_bank(const WarpAccess& access) {
  std::array<int, device::kBanks> lanes{};
  for (const int lane : Lanes(access.active)) ++lanes[access.addresses[lane] / 4 % device::kBanks];
  return *std::max_element(lanes.begin(), lanes.end());
}

int groups_with_a_lane(Mask active, int lanes_in_group) {
  int groups = 0;
  for (; active != 0; active >>= lanes_in_group) groups += (active & ((1U << lanes_in_group) - 1)) != 0;
  return groups;
}

/// In a cycle the texture unit takes the coordinates of four lanes, or the whole numbers of eight. It returns up to 8
/// bytes to each, and filters 16 words.
void add_texels(const Access& request, timing::Request& made) {
  const uint32_t width = request.site.width;
  const Mask active = request.shape.active;
  made.texel_words += groups_with_a_lane(active, 4) * 4 * ((width + 3) / 4);
  const uint32_t taking = groups_with_a_lane(active, request.site.samples ? 4 : 8) * ((width + 7) / 8);
  made.passes = std::max<uint32_t>({made.passes, taking, made.texel_words / 16U});
}

/// Merges them into the lines of the trace's latest request.
void add_lines(const LinesTouched& touched, timing::Request& made, timing::WarpTrace& trace) {
  const size_t earlier_end = trace.lines.size();
  for (const LinesTouched::Line& line : touched.all()) {
    size_t at = made.first_line;
    while (at < earlier_end && trace.lines[at].line != line.line) ++at;
    if (at == earlier_end) {
      if (made.lines == UINT8_MAX) return;
      at = made.first_line + made.lines++;
      trace.lines.push_back({.line = line.line});
    }
    for (uint32_t sector = 0; sector < 4; ++sector) {
      trace.lines[at].sectors |= uint32_t{line.bytes[sector] != 0} << sector;
      trace.lines[at].whole |= uint32_t{line.bytes[sector] == UINT32_MAX} << sector;
    }
  }
}

}  // namespace

WarpAccess as_issued(const Access& request) {
  const ptx::Rewrite& rewrite = request.site.rewrite;
  const Mask active = request.shape.active;
  WarpAccess access{request.site.kind, std::max(rewrite.width, request.site.width),
                    rewrite.aggregated ? active & -active : active};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    access.addresses[lane] = (request.address + request.shape.offsets[lane]) & -Address{access.width};
  }
  return access;
}

void add_to_trace(const Access& request, timing::WarpTrace& trace) {
  const AccessSite& site = request.site;
  WarpAccess access = as_issued(request);
  timing::Request made{.ptx_line = site.rewrite.line,
                       .visit = static_cast<uint32_t>(trace.visits.size()),
                       .first_line = static_cast<uint32_t>(trace.lines.size()),
                       .space = request.buffer.space,
                       .kind = site.kind,
                       .skips_l1 = site.observes,
                       .asynchronous = site.asynchronous,
                       .swaps = site.swaps && site.observes,
                       .buffer = request.buffer.id,
                       .address = request.address};
  LinesTouched touched;
  if (made.space == Space::local) add_local_lines(access, request.buffer.begin, touched);
  for (const int lane : Lanes(made.space == Space::global ? access.active : 0)) {
    touched.add(access.addresses[lane], access.width);
  }
  if (site.texel) {
    // The first texels make no request if they lie in no buffer.
    const bool joins = site.further_texel && !trace.requests.empty() && trace.requests.back().ptx_line == made.ptx_line;
    timing::Request& whole = joins ? trace.requests.back() : trace.requests.emplace_back(made);
    add_lines(touched, whole, trace);
    return add_texels(request, whole);
  }
  add_lines(touched, made, trace);

  access.width = std::min(site.rewrite.width ? site.rewrite.width : site.width, 16U);
  switch (made.space) {
    case Space::global: made.passes = l1_passes(access); break;
    case Space::shared: made.passes = shared_cost(access, site.matrices != 0).wavefronts; break;
    case Space::local: made.passes = std::max<uint32_t>((site.width + 3) / 4, (made.lines + 3) / 4); break;
    case Space::constant: made.passes = shared_cost(access).bytes / access.width; break;
  }
  if (site.kind == AccessKind::atomic) {
    made.queued = made.space == Space::global ? global_cost(access).sectors : lanes_in_fullest_bank(access);
  }
  trace.requests.insert(trace.requests.end(), site.rewrite.requests, made);
}

}  // namespace warplab::analysis
