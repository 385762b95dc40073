#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "grader/timing/memory_system.hpp"
#include "grader/timing/replay.hpp"

namespace warplab::timing {

inline constexpr uint32_t kSchedulers = 4;

constexpr bool passes_l1(sass::Pipe pipe) { return pipe == sass::Pipe::memory || pipe == sass::Pipe::shuffle; }

/// What a warp has under way.
struct WarpState {
  struct Scoreboard {
    double free = 0;
    uint32_t step = 0;  ///< The one that it waits for.
  };

  const WarpTrace* trace = nullptr;
  MemorySystem::Sender sender;
  uint64_t number = 0;
  std::array<Scoreboard, 8> scoreboards{};
  double stores_left = 0, stores_done = 0, copies_done = 0;
  std::vector<double> copy_groups;
  uint64_t lock = 0;  ///< The address of its last swap, until it writes there again.
  uint32_t lock_step = 0;
  double locked_at = 0;
};

/// The units of one multiprocessor that carry instructions out. Times are in cycles.
class Units {
 public:
  Units(const device::CardSpeeds& card, const Surroundings& surroundings) : card_(card), memory_(card, surroundings) {}

  /// When the pipe can take an instruction from this scheduler.
  double takes_at(sass::Pipe pipe, uint32_t scheduler) const {
    if (passes_l1(pipe)) return ways_[scheduler].has_room_at();
    if (pipe == sass::Pipe::constant) return constants_free_ - card_.constant_latency;
    return pipes_[scheduler][static_cast<size_t>(pipe)];
  }

  /// Sets the warp's scoreboards, and returns when the warp may go on.
  double execute(const ptx::MachineStep& step, const Act& act, WarpState& warp, uint32_t scheduler, double now,
                 Load& load);

  /// When the scheduler can issue again.
  double issues_at(uint32_t scheduler) const { return schedulers_free_[scheduler]; }
  double drained_at() const { return memory_.drained_at(); }
  const SectorCounts& sectors() const { return memory_.sectors; }
  const std::map<uint64_t, Lock>& locks() const { return locks_; }

 private:
  /// A scheduler's way to L1. It has a quarter of L1's rate, and holds a few instructions.
  struct Way {
    double free = 0;
    std::array<double, 5> passed{};  ///< When the latest went through L1.
    size_t sent = 0;

    double has_room_at() const { return passed[sent % passed.size()]; }
  };

  using Outcome = MemorySystem::Served;

  Outcome only_l1(double now, double cycles, Load& load);
  Outcome access(const ptx::MachineStep& step, const Act& act, WarpState& warp, double now, Load& load);
  Outcome spill(const sass::LocalAccess& local, const WarpState& warp, double now, Load& load);
  Outcome shared_atomic(const sass::Instruction& instruction, const Request& request, double now, Load& load);
  void watch_lock(const Request& request, const Act& act, WarpState& warp, double done);

  const device::CardSpeeds& card_;
  MemorySystem memory_;
  std::array<std::array<double, static_cast<size_t>(sass::Pipe::await_copies) + 1>, kSchedulers> pipes_{};
  std::array<std::array<double, 2>, kSchedulers> register_banks_{};
  std::array<double, kSchedulers> schedulers_free_{};
  std::array<Way, kSchedulers> ways_;
  double constants_free_ = 0, barriers_free_ = 0;
  std::map<uint64_t, Lock> locks_;
};

}  // namespace warplab::timing
