#include "grader/emulator/block.hpp"

#include <algorithm>
#include <utility>

#include "common/format.hpp"
#include "grader/analysis/observers.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator {

Block::Block(Runner& runner, uint32_t slot)
    : runner_(runner),
      kernel_(runner.job().program.functions.at(runner.job().program.kernel)),
      registers_(kernel_.block_register_bytes / sizeof(CacheLine) + 1),
      shared_(runner.job().shared_bytes()),
      running_{.slot = slot} {
  const uint32_t count = runner.job().warps_per_block();
  warps_.reserve(count);
  for (uint32_t i = 0; i < count; ++i) sequence_.push_back(&warps_.emplace_back(runner, *this, i));
  runner.schedule.arrange(std::span(sequence_));
}

void Block::start(uint64_t turn) {
  const Job& job = runner_.job();
  running_.turn = turn;
  running_.linear_index = job.block_at(turn);
  running_.index = coordinates(running_.linear_index, job.launch.grid);
  std::fill(shared_.begin(), shared_.end(), job.memory.fresh());
  runner_.observers.tell([&](auto& observer) { observer.start_block(running_); });
  std::fill_n(barriers_.begin(), barriers_used_, Barrier{});
  live_warps_ = kAllLanes >> (kWarpSize - warps_.size());
  exited_ = 0;
  clock_origin_ = runner_.work_left;
  runner_.work_left -= static_cast<int64_t>(8 + 4 * warps_.size() + shared_.size() / 256);
  for (Warp& warp : warps_) {
    if (!runner_.stopped()) warp.start();
  }
  if (runner_.stopped()) return;
  if (!std::exchange(has_run_, true)) {
    warps_[0].work_out(kernel_.invariants[kByLaunch]);
    for (Warp& warp : warps_) warp.work_out(kernel_.invariants[kByThread]);
  }
  warps_[0].work_out(kernel_.invariants[kByBlock]);
}

uint64_t Block::clock() const { return clock_origin_ - runner_.work_left; }

Block::Status Block::run() {
  constexpr int kBusyRoundsBeforeYield = 256;
  const uint64_t tired_polls = runner_.tired_polls;
  for (int busy_rounds = 0; !runner_.stopped();) {
    const uint64_t progress = runner_.progress;
    bool spinning = false, gave_way = false;
    if (runner_.schedule.shuffles()) runner_.schedule.arrange(std::span(sequence_));
    for (Warp* warp : sequence_) {
      if (!warp->can_run()) continue;
      runner_.observers.tell([&](auto& observer) { observer.switch_to(running_, warp->index()); });
      warp->run();
      runner_.memory.end_turn();
      if (runner_.stopped()) return Status::waiting;
      spinning |= warp->status() == Warp::Status::spinning;
      gave_way |= warp->status() == Warp::Status::gave_way;
      if (warp->status() == Warp::Status::at_barrier) arrive(warp->barrier(), warp->index(), true);
      if (warp->status() == Warp::Status::done) {
        live_warps_ &= ~(1U << warp->index());
        ++runner_.progress;
        for (uint32_t i = 0; i < barriers_used_; ++i) open_if_complete(barriers_[i]);
      }
    }
    if (live_warps_ == 0) return Status::done;
    if (gave_way) return Status::gave_way;
    // A block may also wait for another while it keeps storing and passing barriers, so it gives way in the end
    // regardless.
    busy_rounds += runner_.tired_polls != tired_polls;
    if ((spinning && runner_.progress == progress) || busy_rounds == kBusyRoundsBeforeYield) return Status::waiting;
    if (std::none_of(warps_.begin(), warps_.end(), [](const Warp& warp) { return warp.can_run(); })) stop_deadlocked();
  }
  return Status::waiting;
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

void Block::open_if_enough(Barrier& barrier) {
  const bool everyone = (live_warps_ & ~barrier.waiting) == 0;
  const auto arrived = static_cast<uint32_t>(std::popcount(barrier.arrived) * kWarpSize);
  const auto gone = static_cast<uint32_t>((warps_.size() - std::popcount(live_warps_)) * kWarpSize);
  const bool whole_block = barrier.threads == 0 || barrier.threads >= runner_.job().launch.block.volume();
  const uint32_t needed = barrier.threads == 0 ? warps_.size() * kWarpSize : barrier.threads;
  if (arrived == 0 || arrived + (whole_block ? gone : 0) < needed) return;

  const analysis::Barrier opened{barrier.arrived, barrier.waiting, everyone, barrier.only_reads_after};
  runner_.observers.tell([&](auto& observer) { observer.barrier(opened); });
  runner_.memory.ask_observers_again();
  if (whole_block && exited_ != 0) runner_.findings.left_before_barrier(*this, barrier.where, exited_);
  for (const int index : Lanes(barrier.waiting)) {
    warps_[index].barrier_votes = barrier.votes;
    warps_[index].barrier_voters = barrier.voters;
    warps_[index].leave_barrier();
  }
  barrier = {};
}

ptx::Location Block::waiting_place() const {
  for (const Warp::Status status : {Warp::Status::spinning, Warp::Status::stuck, Warp::Status::at_barrier}) {
    for (const Warp& warp : warps_) {
      if (warp.status() == status) return warp.waiting_place().first;
    }
  }
  return {};
}

void Block::stop_deadlocked() {
  const auto for_lanes = [](const Warp& w) { return w.status() == Warp::Status::stuck && w.waiting_place().second; };
  const std::string block = runner_.findings.block_name(linear_index());
  if (const auto warp = std::find_if(warps_.begin(), warps_.end(), for_lanes); warp != warps_.end()) {
    runner_.stop(device::Outcome::deadlock, warp->waiting_place().first,
                 warplab::format("Deadlock: lanes of warp {} in block {} wait here for others named in the mask, but "
                                 "those are waiting somewhere else. Every lane in the mask must reach this call.",
                                 warp->index(), block));
    return;
  }
  runner_.stop(device::Outcome::deadlock, waiting_place(),
               warplab::format("Deadlock: threads of block {} wait at this barrier for others that never come to it. "
                               "Every thread that a barrier counts on must reach that same barrier.",
                               block));
}

}  // namespace warplab::emulator
