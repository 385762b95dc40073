#include "grader/timing/replay.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "grader/timing/units.hpp"

namespace warplab::timing {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

struct Slot;

struct PlayedWarp : WarpState {
  Slot* slot = nullptr;
  const Act *next = nullptr, *end = nullptr;
  uint32_t scheduler = 0;
  sass::Pipe pipe = sass::Pipe::none;
  double ready = kNever;  ///< But for its pipe.
  double issued = 0;
  bool at_barrier = false;
  uint32_t blamed = 0;  ///< The step that it is waiting for.
};

/// Room for one block.
struct Slot {
  std::vector<PlayedWarp> warps;
  uint32_t running = 0, at_barrier = 0;
  double started = 0, finished = 0;
};

struct Scheduler {
  std::vector<PlayedWarp*> warps;  ///< Oldest first.
  PlayedWarp* last = nullptr;
  double wakes = kNever;  ///< It has nothing to issue before this.
};

class Multiprocessor {
 public:
  Multiprocessor(std::span<const Entrant> queue, uint32_t resident_blocks, const Steps& steps,
                 const device::CardSpeeds& card, const Surroundings& surroundings)
      : queue_(queue),
        steps_(steps),
        card_(card),
        units_(card, surroundings),
        slots_(std::min<size_t>(resident_blocks, queue.size())) {
    result_.step_loads.resize(steps.all.size());
    result_.steady_from = progress_at(0);
  }

  Replayed play() {
    for (Slot& slot : slots_) start(slot, 0);
    while (true) {
      const auto first = std::min_element(schedulers_.begin(), schedulers_.end(),
                                          [](const auto& a, const auto& b) { return a.wakes < b.wakes; });
      if (first->wakes == kNever) break;
      take_turn(*first);
    }
    result_.end = progress_at(std::max(last_finish_, units_.drained_at()));
    result_.locks = units_.locks();
    return std::move(result_);
  }

 private:
  void start(Slot& slot, double now) {
    const Entrant& entrant = queue_[started_];
    const std::vector<std::vector<Act>>& scripts = entrant.script->warps;
    // The card hands out blocks at a limited rate, and the other multiprocessors have their turns in between.
    now = std::max(now, next_start_);
    next_start_ = now + card_.block_start_ns * card_.clock_gigahertz * entrant.multiprocessors;
    slot = {.warps = std::vector<PlayedWarp>(scripts.size()), .started = now, .finished = now};
    for (size_t i = 0; i < scripts.size(); ++i) {
      PlayedWarp& warp = slot.warps[i];
      const uint64_t place = (&slot - slots_.data()) * scripts.size() + i;
      warp.trace = &entrant.script->trace->warps[i];
      warp.sender = {entrant.multiprocessors, place, entrant.playing};
      warp.number = started_ * scripts.size() + i;
      warp.slot = &slot;
      warp.next = scripts[i].data();
      warp.end = warp.next + scripts[i].size();
      warp.scheduler = place % schedulers_.size();
      warp.issued = now + static_cast<double>(i) * card_.warp_start_interval;
      if (warp.next == warp.end) continue;
      ++slot.running;
      schedulers_[warp.scheduler].warps.push_back(&warp);
      prepare(warp, warp.issued, warp.next->step);
    }
    ++started_;
    if (slot.running == 0) finish(slot);
  }

  /// Works out when the warp's next instruction has what it needs.
  void prepare(PlayedWarp& warp, double earliest, uint32_t blamed) {
    const sass::Issue& issue = steps_.all[warp.next->step]->instruction.issue;
    warp.pipe = issue.pipe;
    warp.ready = earliest;
    warp.blamed = blamed;
    for (uint32_t i = 0; issue.awaits >> i != 0; ++i) {
      if ((issue.awaits >> i & 1) == 0 || warp.scoreboards[i].free <= warp.ready) continue;
      warp.ready = warp.scoreboards[i].free;
      warp.blamed = warp.scoreboards[i].step;
    }
    Scheduler& scheduler = schedulers_[warp.scheduler];
    scheduler.wakes = std::min(scheduler.wakes, std::max(warp.ready, units_.issues_at(warp.scheduler)));
  }

  /// A scheduler stays with a warp for as long as that can issue, and then takes the oldest that can.
  void take_turn(Scheduler& scheduler) {
    const double now = scheduler.wakes;
    const auto can_issue_at = [&](const PlayedWarp* warp) {
      return warp->ready > now ? warp->ready : units_.takes_at(warp->pipe, warp->scheduler);
    };
    if (scheduler.last && can_issue_at(scheduler.last) <= now) return issue(scheduler, *scheduler.last, now);
    scheduler.wakes = kNever;
    for (PlayedWarp* warp : scheduler.warps) {
      const double at = can_issue_at(warp);
      if (at <= now) return issue(scheduler, *warp, now);
      scheduler.wakes = std::min(scheduler.wakes, at);
    }
  }

  void issue(Scheduler& scheduler, PlayedWarp& warp, double now) {
    const Act& act = *warp.next++;
    const ptx::MachineStep& step = *steps_.all[act.step];
    scheduler.last = &warp;
    ++instructions_;
    result_.step_loads[warp.blamed].of(device::Bound::latency) += now - warp.issued;
    warp.issued = now;
    double next = units_.execute(step, act, warp, warp.scheduler, now, result_.step_loads[act.step]);
    scheduler.wakes = units_.issues_at(warp.scheduler);
    if (act.jumps) next = std::max(next, now + card_.branch_latency);

    Slot& slot = *warp.slot;
    if (warp.next == warp.end) {
      std::erase(scheduler.warps, &warp);
      scheduler.last = nullptr;
      slot.finished = std::max({slot.finished, now, warp.stores_left});
      --slot.running;
    } else if (step.instruction.issue.pipe == sass::Pipe::barrier) {
      warp.ready = kNever;
      warp.at_barrier = true;
      ++slot.at_barrier;
    } else {
      return prepare(warp, next, act.step);
    }
    if (slot.running == 0) return finish(slot);
    if (slot.at_barrier < slot.running) return;
    slot.at_barrier = 0;
    for (PlayedWarp& other : slot.warps) {
      if (std::exchange(other.at_barrier, false)) prepare(other, next, other.next[-1].step);
    }
  }

  void finish(Slot& slot) {
    const size_t wave = slots_.size(), more = queue_.size() - wave;
    warp_cycles_ += (slot.finished - slot.started) * static_cast<double>(slot.warps.size());
    last_finish_ = std::max(last_finish_, slot.finished);
    if (more >= wave && finished_ == more % wave + (more >= 3 * wave ? wave : 0))
      result_.steady_from = progress_at(slot.finished);
    if (finished_++ == more) result_.steady_to = progress_at(slot.finished);
    if (started_ < queue_.size()) start(slot, slot.finished + card_.block_latency);
  }

  Progress progress_at(double now) const {
    Progress progress{now, static_cast<double>(instructions_), warp_cycles_, {}, units_.sectors()};
    for (const Load& load : result_.step_loads) {
      for (size_t i = 0; i < load.size(); ++i) progress.load[i] += load[i];
    }
    return progress;
  }

  std::span<const Entrant> queue_;
  const Steps& steps_;
  const device::CardSpeeds& card_;
  Units units_;
  std::vector<Slot> slots_;
  std::array<Scheduler, kSchedulers> schedulers_;
  size_t started_ = 0, finished_ = 0;
  uint64_t instructions_ = 0;
  double next_start_ = 0, last_finish_ = 0, warp_cycles_ = 0;
  Replayed result_;
};

}  // namespace

Replayed replay(std::span<const Entrant> queue, uint32_t resident_blocks, const Steps& steps,
                const device::CardSpeeds& card, const Surroundings& surroundings) {
  return Multiprocessor(queue, resident_blocks, steps, card, surroundings).play();
}

}  // namespace warplab::timing
