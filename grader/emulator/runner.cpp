#include "grader/emulator/runner.hpp"

#include <algorithm>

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
      findings(job),
      memory(*this, job),
      job_(job),
      work_limit_(work_left),
      context_{job, findings, work_left} {
  observers.begin(context_);
}

void Runner::run(uint64_t begin, uint64_t end) {
  const uint64_t room = job_.launch.cooperative ? job_.blocks : std::max<uint64_t>(job_.resident_blocks(), 1);
  size_t waiting = 0;  // The first so many of blocks_.
  CycleWatch watch(progress);
  const auto state = [&] {
    uint64_t hash = begin;
    for (size_t i = 0; i < waiting; ++i) {
      for (const Warp& warp : blocks_[i]->warps()) hash = hash * 31 + warp.fingerprint();
    }
    return hash;
  };
  while (!stopped() && (begin < end || waiting > 0)) {
    // Blocks start in growing batches, so that a grid-wide barrier does not poll all the others for each newcomer.
    const size_t most_waiting = std::min<uint64_t>(room, waiting * 2 + 1);
    for (size_t started = 0; begin < end && waiting < most_waiting && started < most_waiting; ++started) {
      if (waiting == blocks_.size()) blocks_.push_back(std::make_unique<Block>(*this, blocks_.size()));
      Block& block = *blocks_[waiting];
      block.start(begin++);
      if (block.run()) {
        retire(block);
      } else if (++waiting; stopped()) {
        return;
      }
    }
    size_t still_waiting = 0;
    for (size_t i = 0; i < waiting && !stopped(); ++i) {
      if (blocks_[i]->run()) {
        retire(*blocks_[i]);
      } else {
        std::swap(blocks_[still_waiting++], blocks_[i]);
      }
    }
    waiting = still_waiting;

    if (waiting > 0 && watch.is_stuck(progress, state)) {
      const char* hint = begin < end ? " If it waits for a later block, that cannot start: the card is full." : "";
      stop(device::Outcome::deadlock, blocks_[0]->waiting_place(),
           warplab::format("Deadlock: block {} keeps reading memory here, waiting for a change that no thread will "
                           "ever make.{}",
                           findings.block_name(blocks_[0]->linear_index()), hint));
    }
  }
}

void Runner::retire(const Block& block) {
  observers.tell([&](auto& observer) { observer.end_block(block.running()); });
  ++blocks_run_;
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
