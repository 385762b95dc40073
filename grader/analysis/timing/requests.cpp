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
  for (const LinesTouched::Line& line : touched.all()) {
    timing::LineUse& use = trace.lines.emplace_back(timing::LineUse{.line = line.line});
    for (uint32_t sector = 0; sector < 4; ++sector) {
      use.sectors |= uint32_t{line.bytes[sector] != 0} << sector;
      use.whole |= uint32_t{line.bytes[sector] == UINT32_MAX} << sector;
    }
  }
  made.lines = touched.all().size();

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
