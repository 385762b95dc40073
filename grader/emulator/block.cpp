#include "grader/emulator/block.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/emulator/core.hpp"

namespace warplab::emulator {

using Status = Warp::Status;

Block::Block(Core& core) : core_(core), kernel_(core.job().program.functions.at(core.job().program.kernel)) {
  const Job& job = core.job();
  uint64_t shared_bytes = 0;
  for (const SharedVariable& variable : job.program.shared) {
    shared_bytes = std::max(shared_bytes, variable.offset + job.shared_size(variable));
  }
  shared_.resize(shared_bytes);
  shadow = analysis::Shadow(shared_bytes);
  const auto count = static_cast<uint32_t>((job.launch.block.volume() + kWarpSize - 1) / kWarpSize);
  warps_.reserve(count);
  for (uint32_t i = 0; i < count; ++i) warps_.emplace_back(core, *this, i);
}

void Block::start(uint64_t turn) {
  const Job& job = core_.job();
  turn_ = turn;
  linear_index_ = core_.block_at(turn);
  index_ = coordinates(linear_index_, job.launch.grid);
  std::fill(shared_.begin(), shared_.end(), job.memory.fresh());
  order_.reset(static_cast<uint32_t>(turn), warps_.size());
  history.settle();
  first_tag_ = history.next();
  first_generation_ = history.generation();
  std::fill_n(barriers_.begin(), barriers_used_, Barrier{});
  live_warps_ = kAllLanes >> (kWarpSize - warps_.size());
  exited_ = 0;
  only_reads_shared_ = false;
  written_.assign(job.program.shared.size(), Written::unknown);
  clock_origin_ = core_.work_left;
  core_.work_left -= static_cast<int64_t>(8 + 4 * warps_.size() + shared_.size() / 256);
  for (Warp& warp : warps_) {
    if (!core_.stopped()) warp.start();
  }
}

Block::Written Block::find_whether_written(uint32_t variable) {
  const SharedVariable& shared = core_.job().program.shared[variable];
  const bool all = analysis::all_written(shadow, shared.offset, core_.job().shared_size(shared), first_tag());
  return written_[variable] = all ? Written::all : Written::part;
}

uint64_t Block::clock() const { return clock_origin_ - core_.work_left; }

bool Block::run() {
  constexpr int kBusyRoundsBeforeYield = 256;
  for (int busy_rounds = 0; !core_.stopped();) {
    const uint64_t progress = core_.progress;
    bool spinning = false;
    for (Warp& warp : warps_) {
      if (warp.status() != Status::ready && warp.status() != Status::spinning) continue;
      core_.switch_to(order_, warp.index());
      history.switch_warp();
      warp.run();
      if (core_.stopped()) return false;
      spinning |= warp.status() == Status::spinning;
      if (warp.status() == Status::at_barrier) arrive(warp.barrier(), warp.index(), true);
      if (warp.status() == Status::done) {
        live_warps_ &= ~(1U << warp.index());
        ++core_.progress;
        for (uint32_t i = 0; i < barriers_used_; ++i) open_if_complete(barriers_[i]);
      }
    }
    if (live_warps_ == 0) return true;
    // A block may also wait for another while it keeps storing, so it gives way in the end regardless.
    if (spinning && (core_.progress == progress || ++busy_rounds == kBusyRoundsBeforeYield)) return false;
    const auto can_run = [](const Warp& w) { return w.status() == Status::ready || w.status() == Status::spinning; };
    if (std::none_of(warps_.begin(), warps_.end(), can_run)) {
      stop_deadlocked();
    }
  }
  return false;
}

void Block::approach_barrier(uint32_t barrier, uint32_t threads, Mask lanes, Mask votes, ptx::Location where,
                             bool only_reads_after) {
  barriers_used_ = std::max(barriers_used_, barrier + 1);
  Barrier& state = barriers_[barrier];
  state.threads = threads;
  state.voters += std::popcount(lanes);
  state.votes += std::popcount(lanes & votes);
  state.where = where;
  state.only_reads_after &= only_reads_after;
}

void Block::arrive(uint32_t barrier, uint32_t warp, bool waits) {
  barriers_[barrier].arrived |= 1U << warp;
  barriers_[barrier].waiting |= uint32_t{waits} << warp;
  open_if_complete(barriers_[barrier]);
}

void Block::open_if_complete(Barrier& barrier) {
  const bool everyone = (live_warps_ & ~barrier.waiting) == 0;
  const auto arrived = static_cast<uint32_t>(std::popcount(barrier.arrived) * kWarpSize);
  const auto gone = static_cast<uint32_t>((warps_.size() - std::popcount(live_warps_)) * kWarpSize);
  const bool whole_block = barrier.threads == 0 || barrier.threads >= core_.job().launch.block.volume();
  const uint32_t needed = barrier.threads == 0 ? warps_.size() * kWarpSize : barrier.threads;
  if (arrived == 0 || arrived + (whole_block ? gone : 0) < needed) return;

  if (everyone) {
    core_.ordering.sync_block();
    history.settle();
    only_reads_shared_ = barrier.only_reads_after;
    std::replace(written_.begin(), written_.end(), Written::part, Written::unknown);
  } else {
    core_.ordering.sync_warps(barrier.arrived, barrier.waiting);
  }
  if (whole_block && exited_ != 0) core_.findings.left_before_barrier(*this, barrier.where, exited_);
  for (const int index : Lanes(barrier.waiting)) {
    warps_[index].barrier_votes = barrier.votes;
    warps_[index].barrier_voters = barrier.voters;
    warps_[index].leave_barrier();
  }
  barrier = {};
}

ptx::Location Block::waiting_place() const {
  for (const Status status : {Status::spinning, Status::stuck, Status::at_barrier}) {
    for (const Warp& warp : warps_) {
      if (warp.status() == status) return warp.waiting_place().first;
    }
  }
  return {};
}

void Block::stop_deadlocked() {
  const auto for_lanes = [](const Warp& w) { return w.status() == Status::stuck && w.waiting_place().second; };
  const std::string block = core_.findings.name_of(index_, core_.job().launch.grid);
  if (const auto warp = std::find_if(warps_.begin(), warps_.end(), for_lanes); warp != warps_.end()) {
    core_.stop(device::Outcome::deadlock, warp->waiting_place().first,
               warplab::format("Deadlock: lanes of warp {} in block {} wait here for others named in the mask, but "
                               "those are waiting somewhere else. Every lane in the mask must reach this call.",
                               warp->index(), block));
    return;
  }
  core_.stop(device::Outcome::deadlock, waiting_place(),
             warplab::format("Deadlock: threads of block {} wait at this barrier for others that never come to it. "
                             "Every thread that a barrier counts on must reach that same barrier.",
                             block));
}

}  // namespace warplab::emulator
