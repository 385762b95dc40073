#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "grader/analysis/observer.hpp"
#include "grader/emulator/findings.hpp"
#include "grader/emulator/job.hpp"

namespace warplab::emulator {

class Runner;

/// Where a request's bytes are: each lane of `shape.active` has its own at `base + shape.offsets[lane]`. Lanes whose
/// access is not allowed have been reported and left out.
struct Target {
  const AccessSite& site;
  const analysis::Shape& shape;
  std::byte* base;
};

/// The path of every load, store and atomic: it finds the bytes, checks bounds and tells the observers, once a warp.
class MemoryUnit {
 public:
  MemoryUnit(Runner& runner, const Job& job);

  /// `addresses` has 32 lanes of the site's size. A store passes the bytes that it is about to write, lane after lane.
  Target resolve(Warp& warp, uint32_t site, const std::byte* addresses, int64_t offset, Mask lanes,
                 const std::byte* incoming);

  /// Tells of a request that moves no bytes here. The place where the PTX has the access makes it, and checks it.
  void request_only(uint32_t site, const std::byte* addresses, int64_t offset, Mask lanes);

  /// Whether the atomic or volatile access just resolved is this warp's second in a row to the same place.
  bool repeats_poll(const Warp& warp, uint32_t site, const Target& target);

  /// One byte at a generic address, of which no observer hears; null if it is in no buffer.
  std::byte* peek(Warp& warp, int lane, Address address);

  /// Call before a region is freed.
  void forget(Region& region);

 private:
  /// A buffer, as a range of generic addresses.
  struct Window {
    Address begin = 0;
    uint64_t size = 0;
    const analysis::Buffer* buffer = nullptr;
    Region* region = nullptr;  ///< Null in shared memory.

    bool holds(Address first, uint64_t bytes) const { return bytes <= size && first - begin <= size - bytes; }
    bool holds(const analysis::Shape& shape, Address base) const {
      const uint64_t reach = static_cast<uint64_t>(shape.high) - shape.low;
      return reach < size && holds(base + shape.low, reach + shape.width);
    }
    std::byte* bytes(const Warp& warp, Address address) const;
  };

  /// What the usual request needs comes first, to lie in few cache lines.
  struct alignas(CacheLine) SiteState {
    AccessSite site;
    Window window;  ///< Where the last request went.
    analysis::Shape shape;
    std::pair<std::byte*, uint64_t> last_poll;  ///< Where, and by which warp of the grid.
  };

  SiteState& state_of(uint32_t site);
  template <class A>
  Target resolve(Warp& warp, uint32_t site, SiteState& state, const A* addresses, int64_t offset, Mask lanes,
                 const std::byte* incoming);
  /// Points the site at the buffer that holds the whole request, if there is one.
  bool retarget(SiteState& state, Address base);
  /// The buffer that the address is in or near, if the site may use its space.
  std::optional<Window> locate(const AccessSite& site, Address address);
  static bool usable(const AccessSite& site, const Window& window);
  static void note_use(const AccessSite& site, const Window& window);
  /// Whether a speculative runner is about to write what could not be put back. It must give up instead.
  bool beyond_snapshot(const AccessSite& site, const Window& window) const;
  Target resolve_each(Warp& warp, uint32_t site, const Address* addresses, Mask lanes, const std::byte* incoming);
  std::byte* resolve_local(Warp& warp, int lane, const AccessSite& site, Address address);
  void tell_of_request(const analysis::Access& request);

  Runner& runner_;
  const Job& job_;
  std::vector<std::unique_ptr<SiteState>> states_;  ///< By site, and an empty one after the last.
  analysis::Shape scratch_;
};

}  // namespace warplab::emulator
