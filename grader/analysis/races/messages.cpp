#include "grader/analysis/races/messages.hpp"

#include "common/format.hpp"

namespace warplab::analysis {
namespace {

const char* remedy(const Conflict& conflict, bool same_line_update, const RunningBlock& block, uint32_t warp) {
  if (same_line_update) {
    return "An update such as += is a read and then a write, so one thread can undo another's. Give each thread its "
           "own element, or use an atomic such as atomicAdd.";
  }
  if (conflict.earlier.block != static_cast<uint32_t>(block.turn))
    return "Blocks run in any order, and __syncthreads() does not reach across them.";
  if (conflict.earlier.warp != warp)
    return "They are in different warps, with no __syncthreads() between the two accesses.";
  return "They share a warp, but its lanes need not run in step: only __syncwarp() or __syncthreads() between the two "
         "accesses orders them.";
}

}  // namespace

void report_conflict(const Context& context, const Conflict& conflict, const Access& access, const RunningBlock& block,
                     uint32_t warp) {
  using device::Hazard;
  FindingLog& log = context.findings;
  const AccessSite& site = access.site;
  const Thread thread{block.linear_index, warp * kWarpSize + conflict.lane};
  const Place place = access.buffer.place(access.buffer.begin + conflict.offset - access.buffer.origin);
  if (conflict.kind == Conflict::Kind::uninitialised) {
    if (device::Finding* finding = log.add(Hazard::uninitialised_shared, thread, site.where)) {
      finding->message =
          log.describe(*finding, thread, site.kind, place) + ", which no thread of the block has written yet.";
    }
    return;
  }

  const Record& earlier = conflict.earlier;
  const AccessSite& other = context.scene.sites[earlier.site];
  const bool harmless = conflict.kind == Conflict::Kind::same_value;
  device::Finding* finding =
      log.add(harmless ? Hazard::same_value_writes : Hazard::race, thread, site.where, other.where);
  if (!finding) return;
  const std::string subject = log.describe(*finding, thread, site.kind, place);
  const std::string rival = log.thread_name(
      {context.scene.block_at(earlier.block), static_cast<uint32_t>(earlier.warp * kWarpSize + conflict.earlier_lane)});
  if (harmless) {
    finding->message = warplab::format(
        "{}, as does {} on line {}. Both write the same value, so the order does not matter, but one write would do.",
        subject, rival, other.where.line);
    return;
  }
  const bool update = site.kind == AccessKind::store && conflict.read_it_too && other.where.line == site.where.line;
  finding->message = warplab::format("{}, which {} {} on line {}, and either may come first. {}", subject, rival,
                                     verb(other.kind), other.where.line, remedy(conflict, update, block, warp));
}

}  // namespace warplab::analysis
