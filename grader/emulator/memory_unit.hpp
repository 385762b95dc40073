#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "grader/analysis/observer.hpp"
#include "grader/emulator/findings.hpp"
#include "grader/emulator/job.hpp"
#include "grader/emulator/shape_pool.hpp"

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
                 const std::byte* incoming) {
    Track& track = tracks_[site];
    return track.follow(track, warp, addresses, offset, lanes, incoming);
  }

  /// The same for a whole warp's load from shared memory, if the observers need not hear of it: calls `use(shape,
  /// base)` and returns true. False, with nothing done, if they must.
  template <class Use>
  [[gnu::always_inline]] bool resolve_untold(uint32_t site, const uint32_t* addresses, int64_t offset,
                                             const std::byte* shared, int64_t& work_left, Use use) {
    Track& track = tracks_[site];
    const uint64_t along = addresses[0] + offset - track.lowest;
    if (!(track.variable & untold_) || along > track.room || (along & track.misalignment) != 0) return false;
    if (!track.shape->matches_whole_warp(addresses)) return false;
    ++track.untold;
    work_left -= track.work;
    use(*track.shape, shared + (track.storage + along));
    return true;
  }
  /// The same for a lone lane's next step in a series. Null, with nothing done, for any other request.
  [[gnu::always_inline]] std::byte* resolve_lone(uint32_t site, const uint64_t* addresses, int64_t offset, Mask lanes,
                                                 int64_t& work_left) {
    Track& track = tracks_[site];
    if (lanes != track.lone_lane) return nullptr;
    return track.step_to(addresses[first_lane(lanes)] + offset - track.lowest, work_left);
  }
  /// Call when a barrier opens.
  void ask_observers_again() { untold_ = 0; }
  /// Call when a warp stops running, before the observers hear of another.
  void end_turn() {
    ask_observers_again();
    ++turn_;
    if (!in_series_.empty()) end_all_series();
  }
  /// Call before the observers report.
  void tell_the_untold();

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
    std::byte* bytes(const Warp& warp, Address address) const;
  };

  /// Where an instruction's last request went, and how. The next nearly always has the same shape in the same buffer,
  /// and then this is all that it needs. The addresses here are the first active lane's, as the instruction has them.
  struct alignas(CacheLine) Track {
    using Follow = Target(Track&, Warp&, const std::byte* addresses, int64_t offset, Mask, const std::byte* incoming);

    Follow* follow = &MemoryUnit::start_track;
    const analysis::Shape* shape = nullptr;
    Address lowest = 0;  ///< From here, for `room` bytes, all lanes are inside the buffer.
    uint64_t room = 0;
    uintptr_t storage = 0;  ///< `lowest` as a pointer or, in shared memory, an offset.
    uint64_t untold = 0;
    uint32_t variable = 0;  ///< A bit for the shared variable, if loads from it can go untold.
    uint32_t misalignment = 0;
    uint32_t work = 0, index = 0;
    Address generic = 0;  ///< `lowest` as a generic address.
    const AccessSite* site = nullptr;
    const analysis::Buffer* buffer = nullptr;

    // A warp that takes the same step through global memory twice is taken to be in a loop, and a series begins.
    uint64_t turn = 0, along = 0;  ///< Of the last request. `along` counts from `lowest`.
    int64_t step = 0;
    Follow* outside_series = nullptr;  ///< What `follow` was, while there is a series.
    Mask lone_lane = 0;                ///< If there is a series, of one lane.

    /// Adds a request to the series and returns its bytes, if it is the next.
    [[gnu::always_inline]] std::byte* step_to(uint64_t next, int64_t& work_left) {
      if (next != along + step || next > room) return nullptr;
      along = next;
      ++untold;
      work_left -= work;
      return reinterpret_cast<std::byte*>(storage + next);
    }
  };

  /// The rest of what is kept about an instruction.
  struct SiteState {
    Window window;
    std::unique_ptr<analysis::Shape> own_shape;  ///< Once it has put too many in the pool, as a random gather does.
    uint32_t new_shapes = 0;
    uint64_t listed_in = 0;                     ///< The turn in which it last joined `in_series_`.
    std::pair<std::byte*, uint64_t> last_poll;  ///< Where, and by which warp of the grid.
  };

  template <class A, device::Space kSpace, bool kLoads>
  static Track::Follow follow_track;
  static Track::Follow start_track, follow_series;
  void begin_series(Track& track);
  void end_series(Track& track);
  void end_all_series();
  void tell_the_untold(Track& track);
  template <class A>
  const analysis::Shape& shape_of(uint32_t site, const A* addresses, Mask lanes);
  /// Sets the site on a track through the buffer that holds the whole request, if there is one.
  template <class A>
  bool lay_track(uint32_t site, const A* addresses, int64_t offset, Mask lanes);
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
  std::vector<Track> tracks_;  ///< By site, as are the states.
  std::vector<SiteState> states_;
  uint32_t untold_ = 0;  ///< A bit for each shared variable of whose loads the observers need only the number.
  uint64_t turn_ = 1;
  std::vector<Track*> in_series_;  ///< Those that have begun one in this turn.
  ShapePool shapes_;
  analysis::Shape scratch_;
};

}  // namespace warplab::emulator
