#include "grader/analysis/races/conflicts.hpp"

#include <algorithm>
#include <cstring>

namespace warplab::analysis {
namespace {

/// Whether two accesses may meet at a word in either order: what the PTX ISA calls morally strong. It says that of any
/// volatile access, but a volatile store that does not raise a flag is as wrong as a plain one.
bool may_meet(const AccessSite& a, const AccessSite& b, bool same_block) {
  if (!a.is_strong() || !b.is_strong() || (!same_block && (a.block_scope || b.block_scope))) return false;
  return (a.role != Role::write || b.uses_flag) && (b.role != Role::write || a.uses_flag);
}

/// Checks one request. Nearly every cell holds a settled tag or the thread's own, which takes a comparison or two and
/// vectorises; only the rest are looked up in the History and put to the Ordering.
template <Role kRole>
class Checker {
 public:
  Checker(const Touch& touch, Shadow& shadow, const History& history, const Ordering& ordering,
          std::vector<Conflict>& found)
      : touch_(touch),
        shape_(touch.access.shape),
        base_(touch.access.buffer.position(touch.access.address)),
        shared_(touch.access.buffer.space == device::Space::shared),
        shadow_(shadow),
        history_(history),
        ordering_(ordering),
        found_(found),
        floor_(static_cast<int32_t>(history.floor())),
        own_(static_cast<int32_t>(history.own())),
        lane_shift_(std::countr_zero(shape_.width) - shadow.shift()),
        first_(shadow.get(kFirst)),
        writer_(touch.initialised_from ? shadow.get(Shadow::writer) : shadow.find(Shadow::writer)),
        // Between barriers, only a warp's own synchronisation can order two threads of a block.
        unsettled_is_unordered_(shared_ && !ordering.warp().synchronised) {
    if (!kWrites && shared_) second_ = shadow.get(kSecond);
    const auto watch = [&](Shadow::Plane plane) {
      if (const Tag* tags = shadow.find(plane)) rivals_[rival_count_++] = tags;
    };
    if (kRole == Role::write || kRole == Role::atomic) watch(Shadow::reader), watch(Shadow::second_reader);
    if (kRole == Role::write || kRole == Role::read || (touch.scopes_differ && !shared_))
      watch(Shadow::atomic), watch(Shadow::second_atomic);
  }

  void check() {
    if (shape_.scattered()) {
      for (const int lane : Lanes(shape_.active)) check_lane(lane);
      return;
    }
    for (const Run run : shape_.runs()) {
      if (run.repeated && !kWrites) {
        check_lane(run.lane);
        check_lane(run.lane + run.lanes - 1);
      } else if (run.repeated || run.lanes < 4 || !check_run(run)) {
        for (int lane = run.lane; lane < run.lane + run.lanes; ++lane) check_lane(lane);
      }
    }
  }

 private:
  static constexpr bool kWrites = kRole == Role::write;
  static constexpr bool kReads = kRole == Role::read || kRole == Role::poll;
  static constexpr Shadow::Plane kFirst = kWrites ? Shadow::writer : kReads ? Shadow::reader : Shadow::atomic;
  static constexpr Shadow::Plane kSecond = kReads ? Shadow::second_reader : Shadow::second_atomic;

  /// Whether the tag is neither settled nor this thread's. Branch-free, for the vector loops.
  static int32_t foreign(int32_t tag, int32_t lane, int32_t floor, int32_t own) {
    return (tag >= floor) & ((tag < own) | (tag % uint32_t{kWarpSize} != static_cast<uint32_t>(lane)));
  }
  bool foreign(Tag tag, int lane) const { return foreign(static_cast<int32_t>(tag), lane, floor_, own_); }

  uint64_t first_cell(int lane) const { return (base_ + shape_.offset_of(lane)) >> shadow_.shift(); }

  /// The common shapes get loops of a fixed length.
  bool check_run(Run run) {
    if (run.lanes == kWarpSize && !shared_) prefetch_after(first_ + first_cell(0), sizeof(Tag) * kWarpSize);
    if (run.lanes == kWarpSize && lane_shift_ == 0) return check_cells(first_cell(0), kWarpSize, 0, 0);
    if (run.lanes == kWarpSize && lane_shift_ == 1) return check_cells(first_cell(0), 2 * kWarpSize, 0, 1);
    if (run.lanes == kWarpSize && lane_shift_ == 2) return check_cells(first_cell(0), 4 * kWarpSize, 0, 2);
    return check_cells(first_cell(run.lane), run.lanes << lane_shift_, run.lane, lane_shift_);
  }

  /// The vector path. False, with nothing changed, if any cell needs a closer look.
  [[gnu::always_inline]] bool check_cells(uint64_t start, int32_t count, int32_t lane, int32_t shift) {
    const int32_t floor = floor_, own = own_;
    const auto any_foreign = [&](const Tag* tags, int32_t least) {
      int32_t any = 0;
      for (int32_t i = 0; i < count; ++i) {
        const auto tag = static_cast<int32_t>(tags[start + i]);
        any |= foreign(tag, lane + (i >> shift), floor, own) | (tag < least);
      }
      return any != 0;
    };
    if (writer_ && any_foreign(writer_, static_cast<int32_t>(touch_.initialised_from))) return false;
    for (int i = 0; i < rival_count_; ++i) {
      if (any_foreign(rivals_[i], 0)) return false;
    }
    const Tag tag = touch_.tag + lane;
    Tag* __restrict first = first_ + start;
    if (!kWrites && unsettled_is_unordered_) {
      Tag* __restrict second = second_ + start;
      for (int32_t i = 0; i < count; ++i) {
        const Tag taken = -static_cast<Tag>(foreign(static_cast<int32_t>(first[i]), lane + (i >> shift), floor, own));
        second[i] = (second[i] & ~taken) | ((tag + (i >> shift)) & taken);
        first[i] = (first[i] & taken) | ((tag + (i >> shift)) & ~taken);
      }
      return true;
    }
    if (!kWrites && any_foreign(first_, 0)) return false;
    for (int32_t i = 0; i < count; ++i) first[i] = tag + (i >> shift);
    return true;
  }

  [[gnu::always_inline]] void check_lane(int lane) {
    uint64_t cell = first_cell(lane);
    const uint64_t end = cell + (uint64_t{1} << lane_shift_);
    do {
      if (writer_) {
        const Tag writer = writer_[cell];
        if (foreign(writer, lane)) examine(writer, cell, lane);
        if (writer < touch_.initialised_from) examine_unwritten(cell, lane);
      }
      for (int i = 0; i < rival_count_; ++i) {
        if (foreign(rivals_[i][cell], lane)) examine(rivals_[i][cell], cell, lane);
      }
      // An earlier access that is ordered before this one can be forgotten: whatever races with it races with this.
      Tag* plane = first_;
      if (!kWrites && foreign(first_[cell], lane) &&
          (unsettled_is_unordered_ || precedence(first_[cell], lane) != Precedence::certain)) {
        plane = second_ ? second_ : second_ = shadow_.get(kSecond);
      }
      plane[cell] = touch_.tag + lane;
    } while (++cell != end);
  }

  Precedence precedence(Tag tag, int lane) const {
    const Record& earlier = history_[tag];
    const bool is_read = earlier.role() == Role::read || earlier.role() == Role::poll;
    return ordering_.precedence(earlier.moment(), static_cast<int>(tag % kWarpSize), is_read && !kReads, lane);
  }

  [[gnu::noinline]] void examine(Tag tag, uint64_t cell, int lane) {
    const Record& earlier = history_[tag];
    const AccessSite& other = touch_.sites[earlier.site];
    const bool same_block = earlier.block == ordering_.block().index;
    if (may_meet(other, touch_.access.site, same_block)) return;
    const uint64_t offset = cell << shadow_.shift();
    Precedence order = precedence(tag, lane);
    if (order != Precedence::certain && other.is_strong() && other.kind != AccessKind::load) {
      const Address word = (touch_.access.address - base_ + offset) & ~Address{other.width - 1};
      order = std::max(order, ordering_.precedence_by_observation(earlier.time, word, shared_, lane));
    }
    if (order == Precedence::certain) return;

    using enum Conflict::Kind;
    const bool harmless = kWrites && earlier.role() == Role::write && writes_same_value(tag, cell, lane);
    const device::Reach reach = !same_block                              ? device::Reach::blocks
                                : earlier.warp != ordering_.warp().index ? device::Reach::warps
                                                                         : device::Reach::lanes;
    const auto writer_read = [&](Shadow::Plane plane) {
      const Tag reader = shadow_.at(plane, offset);
      if (reader < history_.floor()) return false;
      if (kWrites) return !foreign(reader, lane);
      return history_[reader].block == earlier.block && history_[reader].warp == earlier.warp &&
             reader % kWarpSize == tag % kWarpSize;
    };
    add({order == Precedence::unacquired ? missing_acquire
         : harmless                      ? same_value
                                         : race,
         lane, offset, earlier, static_cast<int>(tag % kWarpSize), reach,
         writer_read(Shadow::reader) || writer_read(Shadow::second_reader)});
  }

  [[gnu::noinline]] void examine_unwritten(uint64_t cell, int lane) {
    const uint64_t offset = cell << shadow_.shift();
    const bool exchanged = shadow_.at(Shadow::atomic, offset) >= touch_.initialised_from;
    if (!exchanged) add({Conflict::Kind::uninitialised, lane, offset});
  }

  bool writes_same_value(Tag tag, uint64_t cell, int lane) const {
    const uint64_t offset = cell << shadow_.shift();
    const uint64_t part = offset - base_ - shape_.offsets[lane];
    const auto value_of = [&](int of) {
      return touch_.access.incoming + static_cast<size_t>(of) * shape_.width + part;
    };
    // A lower lane of this very request has not stored its value yet.
    const auto other = static_cast<int>(tag % kWarpSize);
    const bool pending = tag - other == touch_.tag && other < lane && has_lane(shape_.active, other) &&
                         shape_.offsets[other] == shape_.offsets[lane];
    const std::byte* current = pending ? value_of(other) : touch_.access.memory + shape_.offsets[lane] + part;
    return std::memcmp(value_of(lane), current, shadow_.cell_bytes()) == 0;
  }

  void add(const Conflict& conflict) {
    const auto alike = [&](const Conflict& c) {
      return c.kind == conflict.kind && c.reach == conflict.reach && c.earlier.site == conflict.earlier.site;
    };
    if (std::none_of(found_.begin(), found_.end(), alike)) found_.push_back(conflict);
  }

  const Touch& touch_;
  const Shape& shape_;
  const uint64_t base_;  ///< Where the first active lane is, in the shadow.
  const bool shared_;
  Shadow& shadow_;
  const History& history_;
  const Ordering& ordering_;
  std::vector<Conflict>& found_;
  const int32_t floor_, own_;
  const int lane_shift_;  ///< log2 of the cells that a lane covers.
  Tag* const first_;
  const Tag* const writer_;
  const bool unsettled_is_unordered_;
  Tag* second_ = nullptr;
  std::array<const Tag*, 4> rivals_{};
  int rival_count_ = 0;
};

}  // namespace

bool all_written(const Shadow& shadow, uint64_t offset, uint64_t size, Tag since) {
  const Tag* tags = shadow.find(Shadow::writer);
  if (!tags) return false;
  const uint64_t first = offset >> shadow.shift(), end = (offset + size + shadow.cell_bytes() - 1) >> shadow.shift();
  Tag oldest = since;
  for (uint64_t cell = first; cell < end; ++cell) oldest = std::min(oldest, tags[cell]);
  return oldest == since;
}

bool all_written(const Shadow& shadow, const Shape& shape, uint64_t base, Tag since) {
  if (shape.width != shadow.cell_bytes() || !shadow.find(Shadow::writer)) return false;
  const auto* tags = reinterpret_cast<const std::byte*>(shadow.find(Shadow::writer) + (base >> shadow.shift()));
  const int64_t scale = sizeof(Tag) >> shadow.shift();
  Tag oldest = since;
  for (const int64_t offset : shape.offsets)
    oldest = std::min(oldest, *reinterpret_cast<const Tag*>(tags + offset * scale));
  return oldest == since;
}

void find_conflicts(const Touch& touch, Shadow& shadow, const History& history, const Ordering& ordering,
                    std::vector<Conflict>& found) {
  shadow.prepare(touch.access.shape.width, history.generation());
  switch (touch.access.site.role) {
    case Role::read: return Checker<Role::read>(touch, shadow, history, ordering, found).check();
    case Role::poll: return Checker<Role::poll>(touch, shadow, history, ordering, found).check();
    case Role::write: return Checker<Role::write>(touch, shadow, history, ordering, found).check();
    case Role::atomic: return Checker<Role::atomic>(touch, shadow, history, ordering, found).check();
  }
}

}  // namespace warplab::analysis
