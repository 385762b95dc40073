#include "grader/analysis/races/races.hpp"

#include <algorithm>
#include <utility>

#include "common/format.hpp"
#include "grader/analysis/races/messages.hpp"

namespace warplab::analysis {
namespace {

// In the units of Launch::work_limit. The first two are for each lane.
constexpr int kWorkOfRace = 10, kWorkOfWarning = 2, kWorkOfFlag = 12, kWorkOfFence = 40;

}  // namespace

bool Races::begin(const Context& context) {
  if (!context.scene.launch.find_races) return false;
  context_ = &context;
  ++launch_;
  one_thread_ = context.scene.launch.grid.volume() == 1 && context.scene.launch.block.volume() == 1;
  blocks_.clear();
  history_.settle();
  start_ = history_.mark();
  ordering_ = {};
  const std::span<const AccessSite> sites = context.scene.sites;
  latest_.assign(2 * sites.size(), {});
  scopes_differ_ = std::any_of(sites.begin(), sites.end(), [](const AccessSite& site) {
    return site.block_scope && site.space != ptx::Space::shared;
  });
  return true;
}

void Races::start_block(const RunningBlock& block) {
  const Scene& scene = context_->scene;
  while (blocks_.size() <= block.slot) {
    blocks_.push_back(std::make_unique<BlockState>());
    blocks_.back()->shadow = Shadow(scene.shared_bytes());
  }
  BlockState& state = *blocks_[block.slot];
  state.running = &block;
  state.settled.assign(scene.shared.size(), Settled::no);
  state.order.reset(static_cast<uint32_t>(block.turn), scene.warps_per_block());
  state.history.settle();
  state.start = state.history.mark();
}

void Races::barrier(const Barrier& barrier) {
  if (!barrier.whole_block) {
    ordering_.sync_warps(barrier.arrived, barrier.waiting);
    return forget_if_full();
  }
  ordering_.sync_block();
  block_->history.settle();
  std::fill(block_->settled.begin(), block_->settled.end(),
            barrier.only_reads_after ? Settled::unexamined : Settled::no);
}

void Races::fence(const Fence& fence) {
  ordering_.fence(fence);
  context_->work_left -= kWorkOfFence;
  forget_if_full();
}

// To bound memory, a very long launch forgets its past: races across that point go unseen.
void Races::forget_if_full() {
  if (!ordering_.is_full()) return;
  history_.settle();
  for (const auto& block : blocks_) {
    block->history.settle();
    block->order.forget();
  }
  ordering_.forget();
}

void Races::check_shared(const Access& access) {
  const Buffer& variable = access.buffer;
  Settled& settled = block_->settled[variable.id];
  if (settled != Settled::no) {
    const Tag since = block_->history.since(block_->start);
    if (settled == Settled::unexamined) {
      const bool all = all_written(block_->shadow, variable.origin, variable.size, since);
      settled = all ? Settled::all_written : Settled::part_written;
    }
    if (settled == Settled::all_written) return;
    if (all_written(block_->shadow, access.shape, variable.position(access.address), since)) return;
  }
  check(access, block_->shadow, block_->history);
}

void Races::check_global(const Access& access, GlobalBuffer& state) {
  if (state.shadowed_in != launch_) {
    const Buffer& buffer = access.buffer;
    const bool may_be_written = access.site.kind != AccessKind::load || buffer.variable || buffer.from_kernel ||
                                context_->scene.lists_as_writable(buffer);
    state.only_read_in = may_be_written ? 0 : launch_;
    if (!may_be_written) return;
    state.shadowed_in = launch_;
  }
  if (access.site.fetches && report_stale_fetch(access, state.shadow)) return;
  check(access, state.shadow, history_);
}

bool Races::report_stale_fetch(const Access& access, Shadow& shadow) {
  shadow.prepare(access.shape.width, history_.generation());
  for (const int lane : Lanes(access.shape.active)) {
    const Address first = access.address + access.shape.offsets[lane];
    for (Address address = first; address < first + access.shape.width; address += shadow.cell_bytes()) {
      const uint64_t position = access.buffer.position(address);
      const Tag tag = std::max(shadow.at(Shadow::writer, position), shadow.at(Shadow::atomic, position));
      if (tag < history_.floor()) continue;
      context_->work_left -= int64_t{kWorkOfRace} * kWarpSize;
      const Record& write = history_[tag];
      const Thread thread{block_->running->linear_index,
                          static_cast<uint32_t>(ordering_.warp().index * kWarpSize + lane)};
      const Thread writer{context_->scene.block_at(write.block),
                          static_cast<uint32_t>(write.warp * kWarpSize + tag % kWarpSize)};
      const ptx::Location there = context_->scene.sites[write.site].where;
      FindingLog& log = context_->findings;
      device::Finding* finding = log.add(device::Hazard::race, thread, access.site.where, there,
                                         writer.block == thread.block ? device::Reach::warps : device::Reach::blocks);
      if (finding == nullptr) return true;
      log.set_rival(*finding, writer);
      finding->message = warplab::format(
          "{} through a texture, after {} wrote it on line {}. A texture's cache does not see the launch's own writes, "
          "even after a barrier, so the value may be the old one. Write to another array, or read in a later launch.",
          log.describe(*finding, thread, access.site, access.buffer.place(address)), log.thread_name(writer),
          there.line);
      return true;
    }
  }
  return false;
}

[[gnu::always_inline]] inline void Races::check(const Access& access, Shadow& shadow, History& history) {
  const AccessSite& site = access.site;
  const bool shared = access.buffer.space == device::Space::shared;
  Latest& latest = latest_[2 * size_t{access.index} + shared];
  if (latest.time != ordering_.now() || latest.tag < history.floor() || latest.tag >= history.next()) {
    latest.time = ordering_.now();
    latest.tag = history.add(
        {latest.time, block_->order.index, access.index, ordering_.warp().index, static_cast<uint32_t>(site.role)});
  }
  const Tag written_since = shared && site.role == Role::read ? history.since(block_->start) : 0;
  find_conflicts({access, context_->scene.sites, latest.tag, written_since, scopes_differ_}, shadow, history, ordering_,
                 conflicts_);
  if (!conflicts_.empty()) log_conflicts(access);
  if (!site.is_strong()) return;
  context_->work_left -= int64_t{kWorkOfFlag} * ordering_.synchronise(access);
  forget_if_full();
}

void Races::log_conflicts(const Access& access) {
  for (const Conflict& conflict : conflicts_) {
    if (conflict.kind == Conflict::Kind::same_value && access.buffer.reserved) continue;
    report_conflict(*context_, conflict, access, *block_->running, ordering_);
    context_->work_left -= int64_t{conflict.kind == Conflict::Kind::race ? kWorkOfRace : kWorkOfWarning} *
                           std::popcount(access.shape.active);
  }
  conflicts_.clear();
}

bool Races::wrote_what_was_touched_by(const Races& other, const Buffer& buffer, uint64_t sector) const {
  const auto touched = [&](const Races& races, uint64_t position, bool only_writes) {
    const GlobalBuffer* state = races.buffers_.find(buffer);
    const Tag since = races.history_.since(races.start_);
    // Without a shadow, or once tags have started again, any byte of the sector may be meant.
    if (!state || state->shadowed_in != races.launch_ || since == 0) return true;
    const Tag read = only_writes ? 0 : state->shadow.at(Shadow::reader, position);
    return std::max(state->shadow.at(Shadow::writer, position), read) >= since;
  };
  const uint64_t end = std::min((sector + 1) * device::kSectorBytes, buffer.origin + buffer.size);
  for (uint64_t position = sector * device::kSectorBytes; position < end; ++position) {
    if (touched(*this, position, true) && touched(other, position, false)) return true;
  }
  return false;
}

}  // namespace warplab::analysis
