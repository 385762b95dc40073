#pragma once

#include <cstddef>
#include <cstdint>

#include "grader/analysis/finding_log.hpp"
#include "grader/analysis/scene.hpp"
#include "grader/analysis/shape.hpp"
#include "grader/device/launch_report.hpp"

namespace warplab::analysis {

/// One warp's use of one memory instruction. Lane `l` is at `address + shape.offsets[l]`.
struct Access {
  uint32_t index;  ///< In Scene::sites.
  const AccessSite& site;
  const Buffer& buffer;
  const Shape& shape;
  Address address;
  // Only Observer::access is given these two.
  const std::byte* memory = nullptr;    ///< The byte at `address`, before the access takes effect.
  const std::byte* incoming = nullptr;  ///< For a store: `width` bytes for each lane.
};

/// `count` requests to global memory that differ only in their address: `first`, and each `step` bytes after the last.
struct Series {
  Access first;
  int64_t step = 0;
  uint64_t count = 0;

  Access operator[](uint64_t i) const {
    return {first.index, first.site, first.buffer, first.shape, first.address + i * step};
  }
};

/// A barrier of the running block that has opened. The masks have a bit for each warp.
struct Barrier {
  uint32_t arrived = 0, waiting = 0;  ///< `waiting` go on after all of `arrived`.
  bool whole_block = true;            ///< Every warp that is left was waiting.
  bool only_reads_after = false;      ///< The code shows that no thread writes shared memory before the next one.
};

/// A fence instruction. An access that acquires or releases by itself says so in its AccessSite.
struct Fence {
  Mask lanes = kAllLanes;
  bool whole_device = true;
  bool acquires = true, releases = true;
};

/// A branch that at least one lane takes. It diverges if `taken` is not all of `active`.
struct Branch {
  ptx::Location where;
  Mask active = 0, taken = 0;
};

/// Lanes have come to one of the marks that tell when machine code runs.
struct Passage {
  uint32_t mark = 0;
  Mask active = kAllLanes;
  bool diverges = false;  ///< The mark stands before a branch that only some of them take.
};

/// What an observer works with during one launch.
struct Context {
  const Scene& scene;
  FindingLog& findings;
  /// In the units of Launch::work_limit. Whoever spends much time on an event pays for it here, so that a limit on
  /// work stays a limit on time. The price must not depend on which blocks this observer happened to see before.
  int64_t& work_left;
};

/// An analysis of launches. It overrides the events that it needs; the rest cost nothing.
///
/// Each CPU thread has its own observers, which live as long as the module does. When a launch is shared among threads,
/// each set sees some of the blocks, and the first is then given the others through `void merge(Derived& other)`.
class Observer {
 public:
  virtual ~Observer() = default;

  /// A launch begins: forget the last. False sits this one out. The context lasts until `report`.
  virtual bool begin(const Context& context) = 0;
  /// The launch has ended, and all is merged.
  virtual void report(device::LaunchReport& /*report*/) {}
  /// A buffer is about to be freed, in a launch or between two.
  virtual void release(const Buffer& /*buffer*/) {}

  /// A block that waits for another stays in its slot while later ones start.
  virtual void start_block(const RunningBlock& /*block*/) {}
  virtual void end_block(const RunningBlock& /*block*/) {}
  /// The events below concern this warp, until the next switch.
  virtual void switch_to(const RunningBlock& /*block*/, uint32_t /*warp*/) {}

  /// Bytes of global or shared memory are about to move, as the PTX says. All lanes are aligned and inside the buffer;
  /// a warp that reaches into two buffers makes two accesses.
  virtual void access(const Access& /*access*/) {}
  /// The card's global or shared memory would be sent this, `site.rewrite.requests` times. ptxas may have moved it away
  /// from its access. Lanes may stray from the buffer, which is that of the first.
  virtual void request(const Access& /*request*/) {}
  /// The global request just told of was a cp.async that takes so many sectors more than its addresses show, or fewer.
  virtual void split_sectors(uint32_t /*site*/, int /*more*/) {}
  /// Like `request`, for local memory, where addresses are offsets into each thread's own stack, and for constant
  /// memory.
  virtual void local_request(const Access& /*request*/) {}
  virtual void constant_request(const Access& /*request*/) {}

  /// Loads from a tile are most of what a tiled kernel does. If every observer that listens to accesses or requests
  /// says yes to this, then until the next switch or barrier the loads from this shared variable may go untold, so long
  /// as each has the shape of its instruction's last. Their number is told before the instruction's next request.
  virtual bool only_counts_loads_from(const Buffer& /*variable*/) const { return false; }
  virtual void repeated_loads(uint32_t /*site*/, uint64_t /*times*/) {}

  /// The same for a loop that walks through global memory. If they all say yes after a plain load or store, the
  /// instruction's further requests may be told as a series, which stands for their `request` and `access` both. It
  /// comes before the next switch, and before the instruction's next request.
  virtual bool takes_series_after(const Access& /*access*/) const { return false; }
  virtual void series(const Series& /*series*/) {}

  virtual void barrier(const Barrier& /*barrier*/) {}
  /// `__syncwarp`. `whole_warp` if no other lane is left.
  virtual void sync_lanes(Mask /*lanes*/, bool /*whole_warp*/) {}
  /// A shuffle, vote or warp reduction.
  virtual void exchange(Mask /*lanes*/) {}
  virtual void fence(const Fence& /*fence*/) {}
  virtual void branch(const Branch& /*branch*/) {}
  virtual void pass(const Passage& /*passage*/) {}
};

}  // namespace warplab::analysis
