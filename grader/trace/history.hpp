#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/device/journal.hpp"

namespace warplab::trace {

using device::Journal;

/// One thread's part in one step of its warp.
struct Moment {
  uint32_t warp = 0, step = 0;
  int lane = 0;
};

/// What an instruction left in a register.
struct Value {
  Moment at;
  uint32_t result = 0;
};

/// One lane's part in an access. These are ordered as they took effect.
struct Touch {
  uint32_t access = 0;
  int lane = 0;

  bool operator<(const Touch& other) const {
    return access != other.access ? access < other.access : lane < other.lane;
  }
  bool operator==(const Touch&) const = default;
};

/// A buffer as one thread sees it.
struct Store {
  uint32_t buffer = 0;
  uint64_t owner = 0;  ///< The block for shared memory, the thread for local, and otherwise 0.

  bool operator<(const Store& other) const {
    return buffer != other.buffer ? buffer < other.buffer : owner < other.owner;
  }
};

constexpr bool has_lane(uint32_t lanes, int lane) { return (lanes >> lane & 1) != 0; }
bool has_modifier(const Journal::Instruction& instruction, std::string_view modifier);

/// Answers questions about a journal. It indexes a warp or a buffer when it is first asked about.
class History {
 public:
  explicit History(const Journal& journal);

  const Journal& journal() const { return journal_; }
  const Journal::Instruction& instruction(Moment at) const { return journal_.instructions[step(at).instruction]; }
  const Journal::Step& step(Moment at) const { return journal_.warps[at.warp].steps[at.step]; }
  const Journal::Launch& launch(uint32_t warp) const { return journal_.launches[journal_.warps[warp].launch]; }

  /// The thread's first step, at `from` or later; and its last before `at`.
  std::optional<Moment> first_from(Moment from) const;
  std::optional<Moment> next(Moment at) const { return first_from({at.warp, at.step + 1, at.lane}); }
  std::optional<Moment> previous(Moment at) const;
  /// The first step of a thread, by its linear indices.
  std::optional<Moment> start_of(uint32_t launch, uint64_t block, uint64_t thread) const;
  /// "thread (3, 1) of block 7"
  std::string thread_name(Moment at) const;

  /// Where the operand got its value. Empty for a literal, or a register that nothing has written.
  std::optional<Value> definition(Moment at, const Journal::Operand& operand);
  uint64_t bits(Value value) const;
  uint64_t bits(Moment at, const Journal::Operand& operand);
  /// False only if the value follows from constants, arguments and the thread's place alone.
  bool rests_on_memory(Value value);

  /// The accesses that are part of this step: the lane's own, or all of the warp's.
  std::vector<Touch> touches(Moment at, bool whole_warp = false) const;
  std::optional<Moment> moment_of(Touch touch) const;
  const Journal::Access& access(Touch touch) const { return journal_.accesses[touch.access]; }
  int64_t offset(Touch touch) const { return static_cast<int32_t>(journal_.at(access(touch).offsets, touch.lane)); }
  Store store_of(Touch touch) const;
  const std::vector<uint32_t>& accesses_of(uint32_t warp) const { return accesses_of_warp_[warp]; }

  struct Write {
    int32_t word = 0;
    Touch touch;
  };
  /// By word, and then in order. One that covers several words is there for each.
  const std::vector<Write>& writes(Store store);
  std::vector<Touch> writes_to(Store store, int64_t byte);
  std::optional<Touch> last_write(Store store, int64_t byte, Touch before);

 private:
  struct Definition {
    uint32_t reg = 0, step = 0, result = 0;
  };
  struct WarpIndex {
    std::vector<Definition> definitions;  ///< By register, and then in order.
    std::vector<uint32_t> from_memory;    ///< For each step, the lanes whose results rest on memory.
  };

  const WarpIndex& index(uint32_t warp);
  bool covers(Touch touch, int64_t byte) const {
    return offset(touch) <= byte && byte < offset(touch) + access(touch).width;
  }

  const Journal& journal_;
  uint32_t registers_ = 0;
  std::vector<WarpIndex> warps_;
  std::vector<std::vector<uint32_t>> accesses_of_warp_;
  std::map<Store, std::vector<uint32_t>> stores_;  ///< The accesses that write. A warp's local memory is lane 0's here.
  std::map<Store, std::vector<Write>> writes_;
};

/// Whether a lane's results may come from other lanes' operands.
bool is_collective(const Journal::Instruction& instruction);

}  // namespace warplab::trace
