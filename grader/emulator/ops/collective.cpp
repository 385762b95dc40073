// What lanes do together: shuffles, votes, reductions and barriers.

#include <algorithm>

#include "grader/analysis/observers.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/possible_writes.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

/// What a `.sync` instruction works on, once all its lanes have come.
struct Meeting {
  Mask lanes;                ///< Those of the running strand.
  Source<uint32_t> members;  ///< Each one's mask.
  const Exchange& exchange;

  Mask partners(int lane) const { return members[lane] & exchange.lanes; }
};

/// Slots: two results, the member masks, the value of type T, then any others. Lanes may come to the same meeting
/// from different branches, so those that come first wait.
template <class T, void (*kFinish)(Warp&, const Op&, const Meeting&)>
const Op* meet(Warp& warp, const Op& op, Mask lanes) {
  const Source<uint32_t> members(warp.at(op.slots[2]));
  if (const std::shared_ptr<const Exchange> met = warp.take_exchange()) {
    kFinish(warp, op, {lanes, members, *met});
    return &op + 1;
  }
  Mask wanted = 0, left_out = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    wanted |= members[lane] & -static_cast<Mask>((lanes & kLaneBits[lane]) != 0);
    left_out |= ~members[lane] & kLaneBits[lane] & lanes;
  }
  if (left_out) {
    warp.runner().findings.lane_outside_mask(warp, first_lane(left_out), warp.location(op),
                                             members[first_lane(left_out)]);
  }
  Exchange brought;
  brought.lanes = lanes;
  const Source<T> values(warp.at(op.slots[3]));
  for (int lane = 0; lane < kWarpSize; ++lane) brought.values[lane] = values[lane];
  const Mask missing = wanted & warp.alive() & ~warp.active();
  if (missing) return warp.wait_for_lanes(op, lanes, missing, brought);
  kFinish(warp, op, {lanes, members, brought});
  return &op + 1;
}

void tell_of_exchange(const Warp& warp, const Meeting& meeting) {
  warp.runner().observers.tell([&](auto& observer) { observer.exchange(meeting.exchange.lanes); });
}

enum class Shuffle : uint8_t { up, down, butterfly, index };

template <Shuffle kMode>
void finish_shuffle(Warp& warp, const Op& op, const Meeting& meeting) {
  const Source<uint32_t> chosen(warp.at(op.slots[4])), control(warp.at(op.slots[5]));
  std::array<int32_t, kWarpSize> from;
  const Mask in_range = mask_of([&](int lane) {
    const auto segment = static_cast<int32_t>(control[lane] >> 8 & 31), by = static_cast<int32_t>(chosen[lane] & 31);
    const int32_t limit = (lane & segment) | (static_cast<int32_t>(control[lane] & 31) & ~segment);
    const int32_t other = kMode == Shuffle::up          ? lane - by
                          : kMode == Shuffle::down      ? lane + by
                          : kMode == Shuffle::butterfly ? lane ^ by
                                                        : (lane & segment) | (by & ~segment);
    const bool valid = kMode == Shuffle::up ? other >= limit : other <= limit;
    from[lane] = valid ? other : lane;
    return valid;
  });
  const Exchange& exchange = meeting.exchange;
  if (exchange.lanes != kAllLanes) {
    for (const int lane : Lanes(meeting.lanes)) {
      if (!has_lane(meeting.members[lane] & ~exchange.lanes, from[lane])) continue;
      warp.runner().findings.absent_lane(warp, lane, warp.location(op), from[lane]);
      break;
    }
  }
  const uint32_t undefined = 0x01010101U * static_cast<uint32_t>(warp.runner().job().memory.fresh());
  std::array<uint32_t, kWarpSize> offered, taken;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const auto present = analysis::all_ones_if_active<uint32_t>(exchange.lanes, lane);
    offered[lane] = (static_cast<uint32_t>(exchange.values[lane]) & present) | (undefined & ~present);
  }
  for (int lane = 0; lane < kWarpSize; lane += analysis::kInChunk<uint32_t>) {
    const auto places = analysis::Chunk<uint32_t>(analysis::chunk_at(&from[lane]));
    analysis::put_chunk(&taken[lane], analysis::pick_chunk(offered, places));
  }
  set_lanes<uint32_t>(warp, op.slots[0], meeting.lanes, [&](int lane) { return taken[lane]; });
  set_predicate(warp, op.slots[1], in_range, meeting.lanes);
  tell_of_exchange(warp, meeting);
}

enum class Vote : uint8_t { all, any, uniform, ballot };

void finish_vote(Warp& warp, const Op& op, const Meeting& meeting) {
  const Mask yes = mask_of([&](int lane) { return meeting.exchange.values[lane] != 0; });
  const auto vote = static_cast<Vote>(op.index);
  const Mask holds = mask_of([&](int lane) {
    const bool all = (meeting.partners(lane) & ~yes) == 0, any = (meeting.partners(lane) & yes) != 0;
    return vote == Vote::all ? all : vote == Vote::any ? any : all || !any;
  });
  set_lanes<uint32_t>(warp, op.slots[0], meeting.lanes, [&](int lane) { return yes & meeting.partners(lane); });
  set_predicate(warp, op.slots[1], holds, meeting.lanes);
  tell_of_exchange(warp, meeting);
}

/// `index` is 1 for `match.all`.
void finish_match(Warp& warp, const Op& op, const Meeting& meeting) {
  const auto& values = meeting.exchange.values;
  for (const int lane : Lanes(meeting.lanes)) {
    const Mask same = meeting.partners(lane) & mask_of([&](int other) { return values[other] == values[lane]; });
    const bool all = same == meeting.partners(lane);
    warp.lanes_of<uint32_t>(op.slots[0])[lane] = op.index == 0 || all ? same : 0;
    set_predicate(warp, op.slots[1], -Mask{all}, Mask{1} << lane);
  }
}

template <class T>
void finish_reduction(Warp& warp, const Op& op, const Meeting& meeting) {
  const auto combine = [&](T a, T b) {
    return std::array<T, 6>{
        static_cast<T>(uint32_t(a) + uint32_t(b)), std::min(a, b), std::max(a, b), a & b, a | b, a ^ b}[op.index];
  };
  Mask reduced = 0;
  T total = 0;
  for (const int lane : Lanes(meeting.lanes)) {
    if (const Mask partners = meeting.partners(lane) | Mask{1} << lane; std::exchange(reduced, partners) != partners) {
      total = static_cast<T>(meeting.exchange.values[first_lane(partners)]);
      for (const int other : Lanes(partners & (partners - 1))) total = combine(total, meeting.exchange.values[other]);
    }
    warp.lanes_of<T>(op.slots[0])[lane] = total;
  }
  tell_of_exchange(warp, meeting);
}

void finish_election(Warp& warp, const Op& op, const Meeting& meeting) {
  const auto leader = [&](int lane) { return first_lane(meeting.partners(lane)); };
  const Mask leaders = mask_of([&](int lane) { return leader(lane) == lane; });
  set_lanes<uint32_t>(warp, op.slots[0], meeting.lanes, leader);
  set_predicate(warp, op.slots[1], leaders, meeting.lanes);
}

void finish_warp_barrier(Warp& warp, const Op& /*op*/, const Meeting& meeting) {
  for (Mask rest = meeting.lanes; rest != 0;) {
    const Mask group = meeting.partners(first_lane(rest)) | (rest & -rest);
    warp.runner().observers.tell([&](auto& observer) { observer.sync_lanes(group, (warp.alive() & ~group) == 0); });
    rest &= ~group;
  }
}

const Op* read_active_mask(Warp& warp, const Op& op, Mask lanes) {
  set_lanes<uint32_t>(warp, op.slots[0], lanes, [=](int) { return lanes; });
  return &op + 1;
}

/// Slots: the barrier's number, the threads that it is for, each lane's vote. `immediate` is 1 if shared memory is
/// only read from here to the next barrier. `index` is the line of PTX if the whole warp must come to this one, or else
/// 0.
template <bool kWaits>
const Op* reach_barrier(Warp& warp, const Op& op, Mask lanes) {
  const auto uniform = [&](size_t slot) { return warp.lanes_of<uint32_t>(op.slots[slot])[first_lane(lanes)]; };
  const uint32_t barrier = uniform(0) % Block::kBarriers;
  warp.block().approach_barrier(barrier, uniform(1), lanes, warp.predicate(op.slots[2]), warp.location(op),
                                op.immediate != 0);
  if (kWaits && op.index != 0 && lanes != warp.alive()) {
    const uint32_t other = std::exchange(warp.aligned_barrier, op.index);
    if (other != 0 && other != op.index)
      warp.runner().findings.divergent_barrier(warp, first_lane(lanes), warp.location(op));
  }
  if (kWaits) return warp.wait_at_barrier(op, lanes, barrier);
  warp.block().arrive(barrier, warp.index(), false);
  return &op + 1;
}

const Op* count_votes(Warp& warp, const Op& op, Mask lanes) {
  set_lanes<uint32_t>(warp, op.slots[0], lanes, [&](int) { return warp.barrier_votes; });
  return &op + 1;
}

/// `index` is 1 for `and`, 0 for `or`.
const Op* combine_votes(Warp& warp, const Op& op, Mask lanes) {
  const bool holds = op.index ? warp.barrier_votes == warp.barrier_voters : warp.barrier_votes != 0;
  set_predicate(warp, op.slots[0], -Mask{holds}, lanes);
  return &op + 1;
}

/// The value and the predicate that the first operand names; either may be missing.
std::vector<Slot> meeting_results(Builder& b) {
  const ptx::Operand& result = b.operand(0);
  if (result.kind == ptx::Operand::Kind::pair)
    return {b.result(result.items[0], Type::b32), b.result(result.items[1], Type::pred)};
  const bool predicate = result.kind == ptx::Operand::Kind::reg && b.function().registers[result.index] == Type::pred;
  if (predicate) return {b.temporary(Type::b32), b.result(0, Type::pred)};
  return {b.result(0, Type::b32), b.temporary(Type::pred)};
}

Op& emit_meeting(Builder& b, Handler handler, Type type, size_t further_sources = 0) {
  Builder::require(b.take("sync") && b.operand_count() == 3 + further_sources);
  std::vector<Slot> sources{b.source(2 + further_sources, Type::b32), b.source(1, type)};
  for (size_t i = 0; i < further_sources; ++i) sources.push_back(b.source(2 + i, Type::b32));
  Op& op = b.emit(handler, meeting_results(b), sources);
  op.work = 12;
  return op;
}

uint32_t choice(const std::optional<size_t>& taken) {
  if (!taken) throw Unsupported{};
  return static_cast<uint32_t>(*taken);
}

}  // namespace

void shuffle(Builder& b) {
  using enum Shuffle;
  static constexpr std::array<Handler, 4> kHandlers{
      meet<uint32_t, finish_shuffle<up>>, meet<uint32_t, finish_shuffle<down>>,
      meet<uint32_t, finish_shuffle<butterfly>>, meet<uint32_t, finish_shuffle<index>>};
  emit_meeting(b, kHandlers[choice(b.take_one_of({"up", "down", "bfly", "idx"}))], Type::b32, 2);
  b.take("b32");
}

void vote(Builder& b) {
  b.take_type();
  const uint32_t mode = choice(b.take_one_of({"all", "any", "uni", "ballot"}));
  emit_meeting(b, meet<bool, finish_vote>, Type::pred).index = mode;
}

void match(Builder& b) {
  const Type type = b.take_type();
  const uint32_t mode = choice(b.take_one_of({"any", "all"}));
  Op& op = emit_meeting(b, for_bits(type, []<class U>(U) -> Handler { return meet<U, finish_match>; }), type);
  op.index = mode;
  op.work *= 8;
}

void reduce_warp(Builder& b) {
  const Type type = b.take_type();
  Builder::require(is_integer(type) && size_of(type) == 4);
  const uint32_t mode = choice(b.take_one_of({"add", "min", "max", "and", "or", "xor"}));
  const Handler handler =
      is_signed(type) ? meet<uint32_t, finish_reduction<int32_t>> : meet<uint32_t, finish_reduction<uint32_t>>;
  emit_meeting(b, handler, type).index = mode;
}

void elect(Builder& b) {
  Builder::require(b.take("sync"));
  const Slot members = b.source(1, Type::b32);
  b.emit(meet<uint32_t, finish_election>, meeting_results(b), {members, members}).work = 12;
}

void active_mask(Builder& b) {
  b.take("b32");
  b.emit(read_active_mask, {b.result(0, Type::b32)}, {});
}

void barrier(Builder& b) {
  b.ignore({"cta", "aligned"});
  const Slot zero = b.constant(0, Type::u32), no = b.constant(0, Type::pred);
  if (b.take("warp")) {
    Builder::require(b.take("sync"));
    const Slot members = b.source(0, Type::b32);
    b.emit(meet<uint32_t, finish_warp_barrier>, {b.temporary(Type::b32), b.temporary(Type::pred)}, {members, zero})
        .work = 8;
    return;
  }
  if (b.take("cluster")) {
    // A cluster is one block, and it is enough to wait at the second half.
    take_consistency(b);
    if (choice(b.take_one_of({"arrive", "wait"})) == 1) b.emit(reach_barrier<true>, {}, {zero, zero, no}).work = 8;
    return;
  }
  const bool reduces = b.take("red");
  const bool waits = reduces || choice(b.take_one_of({"sync", "arrive"})) == 0;
  const size_t first = reduces ? 1 : 0, count = b.operand_count();
  const Slot number = b.source(first, Type::u32),
             threads = count > (reduces ? 3 : 1) ? b.source(first + 1, Type::u32) : zero;
  const Slot votes = reduces ? b.source(count - 1, Type::pred) : no;
  Op& op = b.emit(waits ? reach_barrier<true> : reach_barrier<false>, {}, {number, threads, votes});
  op.work = 8;
  op.index = b.instruction().opcode == "bar" || b.instruction().has("aligned") ? b.instruction().origin.line : 0;
  op.immediate = only_reads_shared_after(b.function(), b.position());
  if (!reduces) return;
  const uint32_t mode = choice(b.take_one_of({"or", "and", "popc"}));
  b.take_type();
  b.emit(mode == 2 ? count_votes : combine_votes, {b.result(0, mode == 2 ? Type::u32 : Type::pred)}, {}).index = mode;
}

}  // namespace warplab::emulator::ops
