#include "grader/analysis/races/messages.hpp"

#include <algorithm>

#include "common/format.hpp"

namespace warplab::analysis {
namespace {

const char* cause(device::Reach reach, bool fences) {
  if (reach == device::Reach::lanes) {
    return "They share a warp, but its lanes need not run in step: only __syncwarp() or __syncthreads() between the "
           "two accesses orders them.";
  }
  if (reach == device::Reach::warps)
    return "They are in different warps, with no __syncthreads() between the two accesses.";
  if (!fences)
    return "This is a race between blocks. Blocks run in any order, and __syncthreads() does not reach across them.";
  return "This is a race between blocks. Blocks run in any order, and a fence makes none wait for another. Use two "
         "launches, or a flag: one thread calls __threadfence() and raises it with an atomic, and the other waits for "
         "it and calls __threadfence(). __threadfence_block() does not reach another block.";
}

/// The write that a cp.async makes when it is waited for.
bool is_arrival(const AccessSite& site) { return site.asynchronous && site.kind == AccessKind::store; }

/// A swap whose result decides whether a loop goes round again.
bool may_take_a_lock(const AccessSite& site) { return site.swaps && site.uses_flag; }

std::string remedy(const Conflict& conflict, const AccessSite& site, const AccessSite& other, bool fences) {
  const bool between_blocks = conflict.reach == device::Reach::blocks;
  if (site.starts_copy) {
    return "An asynchronous copy may write as soon as it is started. Start it only after a barrier that follows the "
           "last use of what it replaces.";
  }
  if (is_arrival(site) || is_arrival(other)) {
    return "An asynchronous copy has surely arrived only once its own thread has waited for it. For other threads to "
           "use it, a barrier must come after that wait.";
  }
  if (between_blocks && site.is_strong() && other.is_strong() && (site.block_scope || other.block_scope)) {
    return "This is a race between blocks. An atomic with block scope, such as atomicAdd_block, is atomic only among "
           "the threads of one block: use the plain form.";
  }
  const bool plain = site.kind != AccessKind::atomic && other.kind != AccessKind::atomic;
  if (plain && conflict.read_it_too && other.where.line == site.where.line) {
    return warplab::format(
        "{}An update such as += is a read and then a write, so one thread can undo another's. Give each thread its own "
        "element, or use an atomic such as atomicAdd.",
        between_blocks ? "This is a race between blocks. " : "");
  }
  return warplab::format("{}{}", cause(conflict.reach, fences),
                         site.is_volatile || other.is_volatile ? " `volatile` alone orders nothing." : "");
}

}  // namespace

void report_conflict(const Context& context, const Conflict& conflict, const Access& access, const RunningBlock& block,
                     const Ordering& ordering) {
  using device::Hazard;
  FindingLog& log = context.findings;
  const AccessSite& site = access.site;
  const Thread thread{block.linear_index, static_cast<uint32_t>(ordering.warp().index * kWarpSize + conflict.lane)};
  const Place place = access.buffer.place(access.buffer.begin + conflict.offset - access.buffer.origin);
  if (conflict.kind == Conflict::Kind::uninitialised) {
    if (device::Finding* finding = log.add(Hazard::uninitialised_shared, thread, site.where)) {
      finding->message =
          log.describe(*finding, thread, site, place) + ", which no thread of the block has written yet.";
      if (std::any_of(context.scene.sites.begin(), context.scene.sites.end(), is_arrival)) {
        finding->message +=
            " An asynchronous copy counts only once its thread has committed it and waited for it, as with "
            "__pipeline_commit() and __pipeline_wait_prior(). A barrier does not wait for copies.";
      }
    }
    return;
  }

  const Record& earlier = conflict.earlier;
  const AccessSite& other = context.scene.sites[earlier.site];
  const Hazard kind = conflict.kind == Conflict::Kind::race         ? Hazard::race
                      : conflict.kind == Conflict::Kind::same_value ? Hazard::same_value_writes
                                                                    : Hazard::missing_acquire;
  device::Finding* finding = log.add(kind, thread, site.where, other.where, conflict.reach);
  if (!finding) return;
  const std::string subject = log.describe(*finding, thread, site, place);
  const Thread other_thread{context.scene.block_at(earlier.block),
                            static_cast<uint32_t>(earlier.warp * kWarpSize + conflict.earlier_lane)};
  log.set_rival(*finding, other_thread);
  const std::string rival = log.thread_name(other_thread);
  std::string line = std::to_string(other.where.line);
  if (const std::string& file = finding->other.file; file != finding->where.file) {
    line += " of " + (file.starts_with('/') ? file.substr(file.rfind('/') + 1) : file);
  }
  if (kind == Hazard::same_value_writes) {
    finding->message = warplab::format(
        "{}, as does {} on line {}. Both write the same value, so the order does not matter, but one write would do.",
        subject, rival, line);
  } else if (kind == Hazard::missing_acquire) {
    finding->message = warplab::format(
        "{}, which {} {} on line {}. A fence and a flag hand it over, but only one side has the fence. That works on "
        "today's cards, though CUDA does not promise it: call {}() after seeing the flag or taking the lock.",
        subject, rival, verb(other.kind), line,
        conflict.reach == device::Reach::blocks ? "__threadfence" : "__threadfence_block");
  } else {
    finding->message = warplab::format("{}, which {} {} on line {}, and either may come first. {}", subject, rival,
                                       verb(other.kind), line, remedy(conflict, site, other, ordering.any_fence()));
    if (!ordering.any_fence() && std::ranges::any_of(context.scene.sites, may_take_a_lock)) {
      finding->message +=
          " If a lock is meant to guard this, it needs fences: call __threadfence() after taking it, and again before "
          "giving it back.";
    }
  }
}

}  // namespace warplab::analysis
