#include "grader/emulator/runner.hpp"

#include <algorithm>
#include <utility>

#include "common/format.hpp"
#include "grader/analysis/observers.hpp"

namespace warplab::emulator {
namespace {

/// Tells a wait that can never end from a long loop that merely reads: the first comes back to a state that it has
/// been in, with memory unchanged. States are kept at doubling intervals, as in Brent's search for a cycle.
class CycleWatch {
 public:
  template <class State>
  bool is_stuck(uint64_t progress, State state) {
    if (progress != progress_) *this = CycleWatch(progress);
    if (++rounds_ < kRoundsOfGrace) return false;
    const uint64_t now = state();
    if (rounds_ > kRoundsOfGrace && now == kept_) return true;
    if (std::has_single_bit(rounds_)) kept_ = now;
    return false;
  }

  explicit CycleWatch(uint64_t progress) : progress_(progress) {}

 private:
  static constexpr uint64_t kRoundsOfGrace = 64;

  uint64_t progress_, rounds_ = 0, kept_ = 0;
};

}  // namespace

Runner::Runner(const Job& job, analysis::Observers& observers)
    : work_left(static_cast<int64_t>(std::min<uint64_t>(job.launch.work_limit, INT64_MAX / 2))),
      observers(observers),
      schedule(job.launch.order),
      findings(job),
      memory(*this, job),
      job_(job),
      work_limit_(work_left),
      context_{job, findings, work_left} {
  observers.begin(context_);
}

uint64_t Runner::room() const {
  if (job_.launch.cooperative) return job_.blocks;
  // With a wave out of order, a block that a card would have started by now may be the last of its wave to start here.
  return std::max<uint64_t>(job_.resident_blocks(), 1) * (job_.start_order.empty() ? 1 : 2);
}

void Runner::run(uint64_t begin, uint64_t end) {
  run_blocks(begin, end);
  memory.tell_the_untold();
}

void Runner::run_blocks(uint64_t begin, uint64_t end) {
  constexpr size_t kBlocksTakingTurns = 16, kRoundsToAdmitOneMore = 16;
  size_t under_way = 0;  // The first so many of blocks_.
  size_t waiting = 0;    // Those of them that wait for another block.
  size_t rounds_since_one_ended = 0;
  CycleWatch watch(progress);
  const auto state = [&] {
    uint64_t hash = begin;
    for (size_t i = 0; i < under_way; ++i) {
      uint64_t block = blocks_[i]->turn();
      for (const Warp& warp : blocks_[i]->warps()) block = block * 31 + warp.fingerprint();
      hash += block;
    }
    return hash;
  };
  while (!stopped() && (begin < end || under_way > 0)) {
    // Blocks start in growing batches, so that a grid-wide barrier does not poll all the others for each newcomer.
    const size_t company =
        schedule.takes_turns() ? kBlocksTakingTurns + rounds_since_one_ended++ / kRoundsToAdmitOneMore : 1;
    const size_t most = std::min<uint64_t>(room(), waiting * 2 + company);
    for (size_t started = 0; begin < end && under_way < most && started < most; ++started) {
      if (under_way == blocks_.size()) blocks_.push_back(std::make_unique<Block>(*this, blocks_.size()));
      blocks_[under_way]->start(begin++);
      under_way += take_turn(*blocks_[under_way]) != Block::Status::done;
      if (stopped()) return;
    }
    if (schedule.shuffles()) schedule.arrange(std::span(blocks_).first(under_way));
    size_t kept = 0;
    waiting = 0;
    for (size_t i = 0; i < under_way && !stopped(); ++i) {
      const Block::Status status = take_turn(*blocks_[i]);
      waiting += status == Block::Status::waiting;
      if (status != Block::Status::done) std::swap(blocks_[kept++], blocks_[i]);
    }
    if (std::exchange(under_way, kept) > kept) rounds_since_one_ended = 0;

    if (waiting > 0 && watch.is_stuck(progress, state)) {
      const char* hint = begin < end ? " If it waits for a later block, that cannot start: the card is full." : "";
      stop(device::Outcome::deadlock, blocks_[0]->waiting_place(),
           warplab::format("Deadlock: block {} keeps reading memory here, waiting for a change that no thread will "
                           "ever make.{}",
                           findings.block_name(blocks_[0]->linear_index()), hint));
    }
  }
}

Block::Status Runner::take_turn(Block& block) {
  const Block::Status status = block.run();
  if (status != Block::Status::done) return status;
  observers.tell([&](auto& observer) { observer.end_block(block.running()); });
  ++blocks_run_;
  constexpr uint64_t kWorkBetweenProgress = 100'000'000;
  if (on_progress && work() - work_at_last_progress_ > kWorkBetweenProgress) {
    work_at_last_progress_ = work();
    on_progress({block.turn() + 1, job_.blocks});
  }
  return status;
}

std::vector<device::Finding> Runner::findings_with_order() const {
  std::vector<device::Finding> all = findings.all();
  if (job_.launch.order.is_usual()) return all;
  for (device::Finding& finding : all) {
    finding.message += warplab::format(" This showed when {}, as they may on a GPU.", job_.launch.order.description());
  }
  return all;
}

const Op* Runner::stop(device::Outcome why, ptx::Location where, std::string text) {
  if (!stopped()) {
    outcome = why;
    stopped_at = where;
    message = std::move(text);
  }
  return nullptr;
}

void Runner::stop_at_work_limit(ptx::Location where) {
  stop(device::Outcome::work_limit, where,
       "The kernel was still running here when it reached the instruction limit. Look for a loop that never ends.");
}

}  // namespace warplab::emulator
