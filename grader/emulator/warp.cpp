#include "grader/emulator/warp.hpp"

#include <algorithm>
#include <string_view>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/block.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator {
namespace {

constexpr uint32_t kIdlePollsBeforeYield = 4;
constexpr uint32_t kPollsBeforeYield = 2048;
constexpr uint32_t kIdleTurns = 16;

}  // namespace

Warp::Warp(Runner& runner, Block& block, uint32_t index)
    : runner_(&runner), block_(&block), shared_(block.shared()), index_(index) {
  const device::Dim3& extent = runner.job().launch.block;
  for (uint32_t lane = 0; lane < kWarpSize && index * kWarpSize + lane < extent.volume(); ++lane) {
    const device::Dim3 thread = coordinates(index * kWarpSize + lane, extent);
    thread_index[0][lane] = thread.x;
    thread_index[1][lane] = thread.y;
    thread_index[2][lane] = thread.z;
    threads_ |= Mask{1} << lane;
  }
  const auto bank = [&](Bank number, const std::vector<CacheLine>& lines) {
    banks_[number] = reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(lines.data()) - number);
  };
  bank(kConstantBank, runner.job().constants);
  bank(kBlockBank, block.registers());
}

void Warp::start() {
  alive_ = threads_;
  status_ = Status::ready;
  idle_polls_ = polls_ = idle_turns_ = 0;
  joins_.clear();
  if (!pending_copies.empty()) pending_copies.clear();
  // The last block has left the kernel's frame ready, but for its stack.
  const Code& kernel = block_->kernel();
  if (frames_.empty() || kernel.stack_bytes != 0 || !frames_[0]->allocations.empty())
    open_frame(kernel, nullptr, threads_);
  frames_[0]->lanes = threads_;
  strands_.push_back({kernel.ops.data(), frames_[0].get(), threads_});
}

void Warp::work_out(const std::vector<Op>& invariants) {
  enter(*strands_.front().frame);
  for (const Op& op : invariants) op.run(*this, op, kAllLanes);
}

void Warp::run() {
  if (status_ == Status::spinning) wake(Wait::memory);
  Runner& runner = *runner_;
  uint64_t instructions = 0;
  for (const Op* op = next_strand(); op != nullptr;) {
    if ((runner.work_left -= op->work) < 0) {
      runner.stop_at_work_limit(location(op[op->ops_after]));
      break;
    }
    Mask lanes = active_;
    instructions += uint64_t{op->instructions} * std::popcount(lanes);
    for (const Op* const last = op + op->ops_after; op != last; ++op) op->run(*this, *op, lanes);
    if (op->guard != kUnguarded) {
      lanes &= predicate(op->guard) ^ -static_cast<Mask>(op->guard_negated);
      if (lanes == 0) {
        ++op;
        continue;
      }
    }
    op = op->run(*this, *op, lanes);
  }
  runner.thread_instructions += instructions;
}

void Warp::enter(Frame& frame) {
  frame_ = &frame;
  banks_[kFrameBank] = reinterpret_cast<std::byte*>(frame.registers.data());
}

Warp::Join& Warp::expect(const Op* join, Mask lanes) {
  for (Join& known : joins_) {
    if (known.op == join && known.frame == frame_ && (known.lanes & lanes)) {
      known.lanes |= lanes;
      return known;
    }
  }
  return joins_.emplace_back(Join{join, frame_, lanes});
}

void Warp::set_aside(Strand strand) {
  for (Strand& other : strands_) {
    const bool same_place = other.op == strand.op && other.frame == strand.frame && other.wait == strand.wait;
    if (same_place && strand.wait != Wait::none && strand.wait != Wait::lanes && other.barrier == strand.barrier) {
      other.lanes |= strand.lanes;
      return;
    }
  }
  strands_.push_back(std::move(strand));
}

void Warp::split(Mask lanes, const Op* target, const Op* join) {
  const bool waits = join && expect(join, active_).kind != Join::Kind::broken && target == join;
  set_aside({target, frame_, lanes, waits ? Wait::join : Wait::none});
  active_ &= ~lanes;
}

const Op* Warp::without(const Op& op, Mask lanes) {
  active_ &= ~lanes;
  return active_ ? &op + 1 : next_strand();
}

const Op* Warp::wait_at_join(const Op& op) {
  const auto expected = [&](const Join& j) { return j.op == &op && j.frame == frame_ && (j.lanes & active_); };
  const auto join = std::find_if(joins_.begin(), joins_.end(), expected);
  if (join == joins_.end()) return &op + 1;
  if (join->kind == Join::Kind::broken) {
    join->lanes &= ~active_;
    return &op + 1;
  }
  join->lanes |= active_;
  set_aside({&op, frame_, active_, Wait::join});
  return next_strand();
}

const Op* Warp::exit(const Op& op, Mask lanes) {
  alive_ &= ~lanes;
  for (Frame* frame = frame_; frame; frame = frame->caller) frame->lanes &= ~lanes;
  for (Join& join : joins_) join.lanes &= ~lanes;
  block_->note_exit(std::popcount(lanes));
  return without(op, lanes);
}

const Op* Warp::wait_at_barrier(const Op& op, Mask lanes, uint32_t barrier) {
  if (lanes == active_ && strands_.empty()) {
    strands_.emplace_back(Strand{&op + 1, frame_, lanes, Wait::barrier, barrier});
    status_ = Status::at_barrier;
    return nullptr;
  }
  set_aside({&op + 1, frame_, lanes, Wait::barrier, barrier});
  return without(op, lanes);
}

const Op* Warp::wait_for_lanes(const Op& op, Mask lanes, Mask members, const Exchange& brought) {
  set_aside({&op, frame_, lanes, Wait::lanes, 0, members, std::make_shared<Exchange>(brought)});
  runner_->work_left -= 32;
  return without(op, lanes);
}

const Op* Warp::polled(const Op& op, bool same_place_as_before) {
  idle_polls_ += same_place_as_before;
  if (idle_polls_ < kIdlePollsBeforeYield && ++polls_ < kPollsBeforeYield) return &op + 1;
  idle_polls_ = polls_ = 0;
  ++runner_->tired_polls;
  set_aside({&op + 1, frame_, active_, Wait::memory});
  return next_strand();
}

// A warp that only polls must in the end be treated as in the usual order, where its other lanes get to run and a
// deadlock is seen.
bool Warp::give_way(const Op& op) {
  if (idle_turns_ == kIdleTurns) return false;
  ++idle_turns_;
  ++runner_->progress;
  set_aside({&op + 1, frame_, active_});
  status_ = Status::gave_way;
  return true;
}

// This is what an H100 does when one loop yields. With loops that yield one inside another it also matters how ptxas
// numbered their barriers, which is not modelled.
const Op* Warp::yield(const Op& op) {
  if (strands_.empty()) return &op + 1;
  const Mask yielding = active_;
  const auto has_yielded = [&](const Strand& s) {
    return s.op == &op + 1 && s.frame == frame_ && s.wait == Wait::none;
  };
  if (const auto twin = std::find_if(strands_.begin(), strands_.end(), has_yielded); twin != strands_.end()) {
    twin->lanes |= yielding;
  } else {
    strands_.insert(strands_.begin(), {&op + 1, frame_, yielding});
  }
  for (Join& join : joins_) {
    if (join.kind == Join::Kind::firm || !(join.lanes & yielding) || !release(join, /*even_if_incomplete=*/true))
      continue;
    join.kind = Join::Kind::broken;
    break;
  }
  return next_strand();
}

const Op* Warp::gather(const Op& op) {
  if (active_ == alive_) return &op + 1;
  expect(&op, alive_).kind = Join::Kind::firm;
  return arrive_at_join(op);
}

const Op* Warp::rejoin(const Op& op) {
  if (strands_.empty()) return &op + 1;
  set_aside({&op + 1, frame_, active_, Wait::company});
  return next_strand();
}

void Warp::leave_barrier() {
  wake(Wait::barrier);
  aligned_barrier = 0;
  status_ = Status::ready;
}

std::pair<ptx::Location, bool> Warp::waiting_place() const {
  const auto for_lanes = [](const Strand& strand) { return strand.wait == Wait::lanes; };
  const auto found = std::find_if(strands_.begin(), strands_.end(), for_lanes);
  const Strand& strand = found == strands_.end() ? strands_.front() : *found;
  const Code& code = *strand.frame->code;
  return {code.locations[strand.op - code.ops.data() - (for_lanes(strand) ? 0 : 1)], for_lanes(strand)};
}

uint64_t Warp::fingerprint() const {
  uint64_t hash = 0;
  const auto add = [&](const auto& all) {
    const std::string_view bytes(reinterpret_cast<const char*>(all.data()), all.size() * sizeof all[0]);
    hash = hash * 31 + std::hash<std::string_view>()(bytes);
    runner_->work_left -= static_cast<int64_t>(bytes.size() / 32);
  };
  add(stack.bytes());
  for (const auto& frame : frames_) add(frame->registers);
  for (const Strand& strand : strands_)
    add(std::array<uint64_t, 2>{reinterpret_cast<uint64_t>(strand.op), strand.lanes});
  return hash;
}

Mask Warp::lanes_waiting(Wait wait) const {
  Mask lanes = 0;
  for (const Strand& strand : strands_) lanes |= strand.wait == wait ? strand.lanes : 0;
  return lanes;
}

void Warp::wake(Wait wait) {
  for (Strand& strand : strands_) {
    if (strand.wait == wait) strand.wait = Wait::none;
  }
}

bool Warp::release(Join& join, bool even_if_incomplete) {
  const auto strand = std::find_if(strands_.begin(), strands_.end(), [&](const Strand& s) {
    return s.wait == Wait::join && s.op == join.op && s.frame == join.frame && (s.lanes & join.lanes);
  });
  if (strand == strands_.end() || ((join.lanes & ~strand->lanes) && !even_if_incomplete)) return false;
  const Strand going{join.op + 1, join.frame, strand->lanes & join.lanes};
  join.lanes &= ~going.lanes;
  strand->lanes &= ~going.lanes;
  if (strand->lanes == 0) strands_.erase(strand);
  strands_.push_back(going);
  return true;
}

bool Warp::open_join(bool even_if_incomplete) {
  std::erase_if(joins_, [](const Join& join) { return join.lanes == 0; });
  return std::any_of(joins_.rbegin(), joins_.rend(), [&](Join& join) { return release(join, even_if_incomplete); });
}

bool Warp::open_rejoin() {
  Strand* earliest = nullptr;
  for (Strand& strand : strands_) {
    if (strand.wait != Wait::company) continue;
    if (!earliest || (strand.frame == earliest->frame && strand.op < earliest->op)) earliest = &strand;
  }
  if (earliest) earliest->wait = Wait::none;
  return earliest != nullptr;
}

bool Warp::open_exchange() {
  Mask met = lanes_waiting(Wait::lanes);
  for (Mask before = 0; met != before;) {
    before = met;
    for (const Strand& strand : strands_) {
      if (strand.wait == Wait::lanes && (strand.members & alive_ & ~met)) met &= ~strand.lanes;
    }
  }
  if (met == 0) return false;

  const auto all = std::make_shared<Exchange>(Exchange{met});
  std::vector<Strand> going;
  for (const Strand& strand : strands_) {
    if (!(strand.lanes & met)) continue;
    for (const int lane : Lanes(strand.lanes)) all->values[lane] = strand.exchange->values[lane];
    const auto same_place = [&](const Strand& s) { return s.op == strand.op && s.frame == strand.frame; };
    if (const auto twin = std::find_if(going.begin(), going.end(), same_place); twin != going.end()) {
      twin->lanes |= strand.lanes;
    } else {
      going.push_back({.op = strand.op, .frame = strand.frame, .lanes = strand.lanes, .exchange = all});
    }
  }
  std::erase_if(strands_, [&](const Strand& strand) { return strand.lanes & met; });
  strands_.insert(strands_.end(), going.begin(), going.end());
  return true;
}

[[gnu::always_inline]] inline const Op* Warp::resume(Strand& strand) {
  active_ = strand.lanes;
  if (exchange_ || strand.exchange) exchange_ = std::move(strand.exchange);
  enter(*strand.frame);
  return strand.op;
}

[[gnu::always_inline]] inline const Op* Warp::next_strand() {
  if (strands_.empty()) {
    status_ = Status::done;
    return nullptr;
  }
  if (strands_.size() > 1 || strands_.back().wait != Wait::none) return choose_strand();
  const Op* op = resume(strands_.back());
  strands_.pop_back();
  return op;
}

const Op* Warp::choose_strand() {
  while (!strands_.empty()) {
    const auto is_ready = [](const Strand& strand) { return strand.wait == Wait::none; };
    if (!joins_.empty()) open_join(false);
    const auto ready = std::find_if(strands_.rbegin(), strands_.rend(), is_ready);
    if (ready != strands_.rend()) {
      const Op* op = resume(*ready);
      strands_.erase(std::next(ready).base());
      return op;
    }
    if (open_rejoin() || open_exchange()) continue;
    if (!open_join(true)) break;
    // The lanes just let go may hold the lock that others spin on, so those get another turn after them.
    wake(Wait::memory);
  }

  const auto at_same_barrier = [&](const Strand& s) { return s.wait == Wait::barrier && s.barrier == barrier(); };
  if (strands_.empty()) {
    status_ = Status::done;
  } else if (std::all_of(strands_.begin(), strands_.end(), at_same_barrier)) {
    status_ = Status::at_barrier;
  } else {
    status_ = lanes_waiting(Wait::memory) ? Status::spinning : Status::stuck;
  }
  return nullptr;
}

}  // namespace warplab::emulator
