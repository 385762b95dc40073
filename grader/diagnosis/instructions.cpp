#include "grader/diagnosis/instructions.hpp"

#include <algorithm>
#include <functional>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/diagnosis/time_cost.hpp"

namespace warplab::diagnosis {
namespace {

using device::Counter;
using device::kWarpSize;

/// Where the most of something is. There must be a line.
device::SourceLine line_with_most(const Traffic& traffic,
                                  const std::function<uint64_t(const device::Counters&)>& count) {
  return std::max_element(traffic.lines.begin(), traffic.lines.end(),
                          [&](const LineTotal& a, const LineTotal& b) { return count(a.counters) < count(b.counters); })
      ->where;
}

double active_share(const device::Counters& counters) {
  return ratio(counters[Counter::lane_instructions],
               static_cast<double>(kWarpSize) * counters[Counter::warp_instructions]);
}

std::optional<Diagnosis> divergent_branches(const Traffic& traffic) {
  const uint64_t branches = traffic.emulated[Counter::divergent_branches];
  const double active = active_share(traffic.emulated);
  // The last warp of a grid, or one lane that writes a block's result, is how good kernels look too.
  if (traffic.lines.empty() || 2 * branches < traffic.warps || branches == 0 || active > 0.7) return std::nullopt;
  return Diagnosis{
      .pattern = Pattern::divergence,
      .where = line_with_most(traffic, [](const device::Counters& c) { return c[Counter::divergent_branches]; }),
      .message =
          warplab::format("The lanes of a warp go different ways {}, most often here, and the warp then runs each "
                          "way in turn. Over the kernel, an instruction works for {:.1f} of its 32 lanes.",
                          counted(branches, "time"), kWarpSize * active),
      .time_us = time_of_share(traffic, 1 - active)};
}

/// The compiler turns a short `if` into instructions that idle lanes sit through, so no branch diverges. It shows in
/// the line's accesses: many of them a warp, each with few lanes.
std::optional<Diagnosis> divergent_conditions(const Traffic& traffic) {
  std::optional<device::Site> worst;
  const auto spare = [](const device::Site& site) { return site.requests - site.active_lanes / kWarpSize; };
  for (const device::Site& site : by_line(traffic)) {
    const bool sparse = site.space == device::Space::shared && site.kind != device::AccessKind::atomic &&
                        site.requests >= 2 * traffic.warps && 3 * site.active_lanes < kWarpSize * site.requests;
    if (sparse && (!worst || spare(site) > spare(*worst))) worst = site;
  }
  // With one warp a block there is nobody to share the work with.
  if (!worst || traffic.warps <= traffic.blocks) return std::nullopt;
  const double lanes = ratio(worst->active_lanes, worst->requests);
  return Diagnosis{
      .pattern = Pattern::divergence,
      .where = worst->where,
      .message = warplab::format("On average only {:.1f} of a warp's 32 lanes take part here, and a warp pays in full "
                                 "however few do. Its {} have work for {} with every lane busy.",
                                 lanes, counted(worst->requests, "request"), grouped(worst->requests - spare(*worst))),
      .time_us = time_of_line(traffic, worst->where, 1 - lanes / kWarpSize)};
}

uint64_t local_sectors(const device::Counters& counters) {
  return counters[Counter::local_load_sectors] + counters[Counter::local_store_sectors];
}

std::optional<Diagnosis> spills(const record::KernelInfo& kernel, const Traffic& traffic) {
  const device::Counters& counts = traffic.emulated;
  const uint64_t local = local_sectors(counts);
  const uint64_t global = counts[Counter::global_load_sectors] + counts[Counter::global_store_sectors];
  // What is stored there and never loaded is the arguments of printf, which no student can avoid.
  if (traffic.lines.empty() || counts[Counter::local_load_sectors] == 0 || 10 * local < global) return std::nullopt;
  const cards::Resources& resources = kernel.resources;
  const std::string cause =
      resources.spill_bytes > 0
          ? warplab::format(
                "A thread's values do not fit in its {}, so the compiler spills {} of them to local memory.",
                counted(resources.registers, "register"), counted(resources.spill_bytes, "byte"))
          : warplab::format(
                "Each thread keeps {} in local memory. An array goes there, and not into registers, when an "
                "index into it is not known as the kernel is compiled, or its address is passed on.",
                counted(resources.local_bytes, "byte"));
  // The share of L1's work that is local memory's.
  const double others =
      global / 4.0 + counts[Counter::shared_load_wavefronts] + counts[Counter::shared_store_wavefronts];
  return Diagnosis{.pattern = Pattern::spills,
                   .where = line_with_most(traffic, local_sectors),
                   .message = warplab::format(
                       "{} Local memory is as slow as global: the kernel moves {} of it, and {} of global memory.",
                       cause, counted(local, "sector"), grouped(global)),
                   .time_us = time_of_share(traffic, ratio(local / 4.0, local / 4.0 + others))};
}

bool holds_doubles(const Access& access) {
  const names::Array& array = access.site.worst.array;
  return (array.kind == 'f' && array.element_size == sizeof(double)) ||
         std::any_of(array.members.begin(), array.members.end(),
                     [](const names::Member& member) { return member.kind == 'f' && member.size == sizeof(double); });
}

/// A kernel that means to use doubles takes them as parameters, keeps them in memory, or loads 8 bytes or more from a
/// structure.
std::optional<Diagnosis> doubles(const record::KernelInfo& kernel, const Traffic& traffic) {
  const uint64_t flops = traffic.emulated[Counter::fp64_flops];
  const bool wide =
      std::any_of(traffic.accesses.begin(), traffic.accesses.end(), [](const Access& a) { return a.site.width >= 8; });
  const std::string parameters = kernel.name.substr(kernel.short_name().size());
  if (traffic.lines.empty() || flops == 0 || contains(parameters, "double") ||
      (wide && !contains(parameters, "float")) ||
      std::any_of(traffic.accesses.begin(), traffic.accesses.end(), holds_doubles)) {
    return std::nullopt;
  }
  Diagnosis found{
      .pattern = Pattern::doubles,
      .where = line_with_most(traffic, [](const device::Counters& c) { return c[Counter::fp64_flops]; }),
      .message = warplab::format("The kernel takes no doubles, yet does {} in them, most of them here. A literal "
                                 "such as `0.5`, or a function given a `double`, widens the floats beside it.",
                                 counted(flops, "flop"))};
  if (const auto& estimate = traffic.estimate) {
    found.message += warplab::format(" This card is {:.0f} times as slow at doubles as at floats.",
                                     ratio(estimate->peak_fp32_flops, estimate->peak_fp64_flops));
    found.time_us = time_of_share(traffic, ratio(estimate->share(device::Bound::fp64), busiest_share(*estimate)));
  }
  return found;
}

}  // namespace

std::vector<Diagnosis> review_instructions(const record::KernelInfo& kernel, const Traffic& traffic) {
  const std::optional<Diagnosis> branches = divergent_branches(traffic);
  std::vector<Diagnosis> found;
  for (const auto& next :
       {branches ? branches : divergent_conditions(traffic), spills(kernel, traffic), doubles(kernel, traffic)}) {
    if (next) found.push_back(*next);
  }
  return found;
}

}  // namespace warplab::diagnosis
