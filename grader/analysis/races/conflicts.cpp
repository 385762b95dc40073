#include "grader/analysis/races/conflicts.hpp"

#include <algorithm>
#include <cstring>

#include "grader/analysis/races/sweep.hpp"

namespace warplab::analysis {
namespace {

/// Whether two accesses may meet at a word in either order: what the PTX ISA calls morally strong. It says that of any
/// volatile access, but a volatile store that does not raise a flag is as wrong as a plain one.
bool may_meet(const AccessSite& a, const AccessSite& b, bool same_block) {
  if (!a.is_strong() || !b.is_strong() || (!same_block && (a.block_scope || b.block_scope))) return false;
  return (a.role != Role::write || b.uses_flag) && (b.role != Role::write || a.uses_flag);
}

/// Checks one request: run by run where that settles it, and otherwise lane by lane. A tag that is neither settled nor
/// the thread's own is looked up in the History and put to the Ordering.
template <Role kRole>
class Checker {
 public:
  Checker(const Touch& touch, Shadow& shadow, const History& history, const Ordering& ordering,
          std::vector<Conflict>& found)
      : touch_(touch),
        shape_(touch.access.shape),
        base_(touch.access.buffer.position(touch.access.address)),
        shared_(touch.in_shared_memory()),
        shadow_(shadow),
        history_(history),
        ordering_(ordering),
        found_(found),
        floor_(history.floor()),
        own_(history.own()),
        lane_shift_(std::countr_zero(shape_.width) - shadow.shift()),
        first_(shadow.get(kFirst)),
        writer_(touch.initialised_from ? shadow.get(Shadow::writer) : shadow.find(Shadow::writer)),
        unsettled_is_unordered_(unsettled_is_unordered(touch, ordering)) {
    if (!kWrites && shared_) second_ = shadow.get(kSecond);
    Planes<kRole>::for_each_rival(touch, shadow, [&](const Tag* tags) { rivals_[rival_count_++] = tags; });
  }

  [[gnu::noinline]] void check() {
    if (shape_.scattered() || touch_.access.site.starts_copy) {
      for (const int lane : Lanes(shape_.active)) check_lane(lane);
      return;
    }
    for (const Run run : shape_.runs()) {
      if (run.repeated && !kWrites) {
        check_lane(run.lane);
        check_lane(run.lane + run.lanes - 1);
      } else if (run.repeated || !sweep<kRole>(touch_, run, shadow_, history_, ordering_)) {
        for (int lane = run.lane; lane < run.lane + run.lanes; ++lane) check_lane(lane);
      }
    }
  }

 private:
  static constexpr bool kWrites = Planes<kRole>::kWrites, kReads = Planes<kRole>::kReads;
  static constexpr Shadow::Plane kFirst = Planes<kRole>::kFirst, kSecond = Planes<kRole>::kSecond;

  /// Whether the tag is neither settled nor this thread's.
  bool foreign(Tag tag, int lane) const {
    return tag >= floor_ && (tag < own_ || static_cast<int>(tag % kWarpSize) != lane);
  }

  uint64_t first_cell(int lane) const { return (base_ + shape_.offset_of(lane)) >> shadow_.shift(); }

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
      if (kWrites && touch_.access.site.starts_copy) continue;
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
    // In a tree, a thread updates its own word and only reads its partner's. No update is lost there.
    const auto only_reads = [](const AccessSite& site) { return site.kind == AccessKind::load && !site.updates; };
    const bool both_update = !only_reads(other) && !only_reads(touch_.access.site) &&
                             (writer_read(Shadow::reader) || writer_read(Shadow::second_reader));
    add({order == Precedence::unacquired ? missing_acquire
         : harmless                      ? same_value
                                         : race,
         lane, offset, earlier, static_cast<int>(tag % kWarpSize), reach, both_update});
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
  const Tag floor_, own_;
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
  if (!shadow.find(Shadow::writer) || shape.width < shadow.cell_bytes()) return false;
  const Tag* tags = shadow.find(Shadow::writer) + (base >> shadow.shift());
  const int shift = shadow.shift();
  Chunk<int32_t> too_old{};
  for (uint32_t cell = 0; cell < shape.width >> shift; ++cell) {
    for (int lane = 0; lane < kWarpSize; lane += kInChunk<Tag>) {
      const auto cells = Chunk<Tag>(Chunk<int32_t>(chunk_at(&shape.narrow_offsets[lane])) >> shift);
      too_old |= Chunk<int32_t>(gather_chunk(tags + cell, cells * Tag{sizeof(Tag)})) < static_cast<int32_t>(since);
    }
  }
  return !any(too_old);
}

void find_conflicts(const Touch& touch, Shadow& shadow, const History& history, const Ordering& ordering,
                    std::vector<Conflict>& found) {
  shadow.prepare(touch.access.shape.width, history.generation());
  const Shape& shape = touch.access.shape;
  if (touch.access.site.starts_copy) return Checker<Role::write>(touch, shadow, history, ordering, found).check();
  if (shape.linear && shape.stride == static_cast<int32_t>(shadow.cell_bytes()) && shape.width == shadow.cell_bytes()) {
    constexpr Run kWholeWarp{0, kWarpSize};
    const Role role = touch.access.site.role;
    if (role == Role::write && sweep<Role::write, kWarpSize>(touch, kWholeWarp, shadow, history, ordering)) return;
    if (role == Role::read && sweep<Role::read, kWarpSize>(touch, kWholeWarp, shadow, history, ordering)) return;
  }
  switch (touch.access.site.role) {
    case Role::read: return Checker<Role::read>(touch, shadow, history, ordering, found).check();
    case Role::poll: return Checker<Role::poll>(touch, shadow, history, ordering, found).check();
    case Role::write: return Checker<Role::write>(touch, shadow, history, ordering, found).check();
    case Role::atomic: return Checker<Role::atomic>(touch, shadow, history, ordering, found).check();
  }
}

}  // namespace warplab::analysis
