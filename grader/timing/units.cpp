#include "grader/timing/units.hpp"

#include <algorithm>
#include <cmath>

#include "grader/timing/warp_script.hpp"

namespace warplab::timing {
namespace {

using sass::Pipe;

/// An instruction that leaves the scheduler's own pipes reads its registers this long after its turn comes.
constexpr double kOperandCycles = 10;
/// A product of 16 x 8 x 4 doubles is 16 multiply-adds a lane, which tensor cores do at twice the usual rate.
constexpr double kFp64IntervalsOfProduct = 8;
/// Neighbouring requests of a warp tend to fare alike in L2.
constexpr uint32_t kRequestsOfOneLuck = 16;

}  // namespace

double Units::execute(const ptx::MachineStep& step, const Act& act, WarpState& warp, uint32_t scheduler, double now,
                      Load& load) {
  using device::Bound;
  const sass::Issue& issue = step.instruction.issue;
  const auto through_pipe = [&](double interval, Bound unit, double latency) -> Outcome {
    pipes_[scheduler][static_cast<size_t>(issue.pipe)] = now + interval * issue.passes;
    load.of(unit) += interval * issue.passes / kSchedulers;
    return {now, now, now + latency};
  };
  load.of(Bound::issue) += 1.0 / kSchedulers;
  double next = now + issue.stall;
  double& scheduler_free = schedulers_free_[scheduler] = now + 1;
  // Registers lie in two banks, odd and even, and each gives one operand a cycle.
  for (size_t bank = 0; bank < 2; ++bank) {
    double& free = register_banks_[scheduler][bank];
    free = std::max(free, now) + issue.bank_reads[bank];
    scheduler_free = std::max(scheduler_free, free - 1);
  }
  Outcome outcome{now, now, now};
  switch (is_filler(step) ? Pipe::none : issue.pipe) {
    case Pipe::fp32: outcome = through_pipe(card_.fp32_interval, Bound::fp32, 0); break;
    case Pipe::fp64:
      outcome = through_pipe(card_.fp64_interval, Bound::fp64, std::max(card_.fp64_latency, card_.fp64_interval));
      break;
    case Pipe::integer: outcome = through_pipe(card_.integer_interval, Bound::integer, 0); break;
    case Pipe::special: outcome = through_pipe(card_.special_interval, Bound::special, card_.special_latency); break;
    case Pipe::multiply:  // Half of the float pipe does these.
    case Pipe::half: outcome = through_pipe(card_.multiply_interval, Bound::fp32, 0); break;
    case Pipe::tensor:
      outcome =
          through_pipe(issue.passes == 1 ? card_.tensor_short_interval : card_.tensor_interval / 2, Bound::tensor, 0);
      break;
    case Pipe::tensor_fp64: {
      const double interval = kFp64IntervalsOfProduct * card_.fp64_interval;
      outcome = through_pipe(interval, Bound::tensor, interval * (issue.passes + 1));
      break;
    }
    case Pipe::uniform: pipes_[scheduler][static_cast<size_t>(issue.pipe)] = now + card_.integer_interval; break;
    case Pipe::constant: {
      const double busy =
          card_.constant_interval * (act.request == Act::kNoRequest ? 1 : warp.trace->requests[act.request].passes);
      constants_free_ = std::max(constants_free_, now) + busy;
      // Arguments and special registers take the same way, but are no load that the source shows.
      if (act.request != Act::kNoRequest) load.of(Bound::constant) += busy;
      outcome = {now, constants_free_, constants_free_ - card_.constant_interval + card_.constant_latency};
      break;
    }
    case Pipe::shuffle:
    case Pipe::memory: {
      Way& way = ways_[scheduler];
      const double sent = std::max(way.free, now);
      way.free = sent + kSchedulers * card_.wavefront_interval;
      outcome = issue.pipe == Pipe::memory ? access(step, act, warp, sent, load)
                                           : only_l1(sent, card_.shuffle_interval, load);
      way.passed[way.sent++ % way.passed.size()] = outcome.passed;
      break;
    }
    case Pipe::barrier:
      barriers_free_ = std::max(barriers_free_, now) + card_.barrier_interval;
      next = barriers_free_ - card_.barrier_interval + card_.barrier_latency;
      break;
    case Pipe::fence: next = std::max(warp.stores_done, now + card_.l2_latency_ns * card_.clock_gigahertz); break;
    case Pipe::commit_copies:
      warp.copy_groups.push_back(warp.copies_done);
      outcome.done = warp.copies_done;
      break;
    case Pipe::await_copies:
      if (warp.copy_groups.size() > issue.groups_left)
        next = std::max(next, warp.copy_groups.rbegin()[issue.groups_left]);
      break;
    case Pipe::none: break;
  }
  const auto hold = [&](uint8_t scoreboard, double until) {
    if (until > warp.scoreboards[scoreboard].free) warp.scoreboards[scoreboard] = {until, act.step};
  };
  hold(issue.on_result, outcome.done);
  hold(issue.on_read, std::min(outcome.left + kOperandCycles, std::max(outcome.done, now + kOperandCycles)));
  return next;
}

Units::Outcome Units::only_l1(double now, double cycles, Load& load) {
  const double passed = memory_.occupy_l1(now, cycles, load);
  return {passed, passed, passed + card_.shared_latency};
}

Units::Outcome Units::access(const ptx::MachineStep& step, const Act& act, WarpState& warp, double now, Load& load) {
  if (step.spill) return spill(step.instruction.local, warp, now, load);
  if (act.request == Act::kNoRequest) return only_l1(now, card_.wavefront_interval, load);
  const Request& request = warp.trace->requests[act.request];
  if (request.space == device::Space::shared && request.kind == device::AccessKind::atomic) {
    return shared_atomic(step.instruction, request, now, load);
  }
  const double draw = static_cast<double>(warp.number) * 0.7548776662 +
                      (act.request / kRequestsOfOneLuck) * 0.6180339887;  // NOLINT(*-integer-division)
  warp.sender.luck = draw - std::floor(draw);
  const Outcome outcome =
      memory_.serve(now, request, {warp.trace->lines.data() + request.first_line, request.lines}, warp.sender, load);
  if (request.asynchronous) warp.copies_done = std::max(warp.copies_done, outcome.done);
  if (request.space == device::Space::global && request.kind != device::AccessKind::load) {
    warp.stores_left = std::max(warp.stores_left, outcome.left);
    warp.stores_done = std::max(warp.stores_done, outcome.done);
    watch_lock(request, act, warp, outcome.done);
  }
  return outcome;
}

Units::Outcome Units::spill(const sass::LocalAccess& local, const WarpState& warp, double now, Load& load) {
  // The PTX's own local variables lie elsewhere in the emulator's stack, so spills are given lines past theirs.
  constexpr uint64_t kFirstLine = 1 << 19;
  const auto words = static_cast<uint8_t>((local.width + 3) / 4);
  std::array<LineUse, 4> lines;
  for (uint8_t i = 0; i < words; ++i) lines[i] = {kFirstLine + local.offset / 4 % kFirstLine + i, 15, 15};
  const Request request{.lines = words,
                        .passes = words,
                        .space = device::Space::local,
                        .kind = local.store ? device::AccessKind::store : device::AccessKind::load};
  return memory_.serve(now, request, {lines.data(), words}, warp.sender, load);
}

Units::Outcome Units::shared_atomic(const sass::Instruction& instruction, const Request& request, double now,
                                    Load& load) {
  const double turns = instruction.counts_lanes ? request.passes : request.queued;
  // Where it is a loop, one lane of each bank gets through in a round: a load, then a swap that reads and writes.
  const double each = instruction.retries ? 3 * card_.wavefront_interval : card_.shared_atomic_interval;
  const double passed = memory_.occupy_l1(now, turns * each, load);
  const double round = 2 * (card_.shared_latency + card_.branch_latency);
  return {passed, passed, passed + card_.shared_latency + (instruction.retries ? (turns - 1) * round : 0)};
}

void Units::watch_lock(const Request& request, const Act& act, WarpState& warp, double done) {
  if (request.address == warp.lock && act.step != warp.lock_step) {
    // The next owner learns of it one trip to L2 later.
    locks_[warp.lock].cycles += done - warp.locked_at + card_.l2_latency_ns * card_.clock_gigahertz;
    warp.lock = 0;
  } else if (request.swaps) {
    ++locks_[request.address].swaps;
    warp.lock = request.address;
    warp.lock_step = act.step;
    warp.locked_at = done;
  }
}

}  // namespace warplab::timing
