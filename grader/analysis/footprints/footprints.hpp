#pragma once

#include <vector>

#include "grader/analysis/footprints/sector_set.hpp"
#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// The distinct sectors of each global buffer that a launch reads and writes.
class Footprints final : public Observer {
 public:
  bool begin(const Context& context) override;
  void merge(Footprints& other);
  void report(device::LaunchReport& report) override;
  bool only_counts_loads_from(const Buffer& /*variable*/) const override { return true; }
  bool takes_series_after(const Access& /*access*/) const override { return true; }
  void release(const Buffer& buffer) override;

  [[gnu::always_inline]] void access(const Access& access) override {
    if (access.buffer.space != device::Space::global) return;
    set_for(access).add(access.shape, access.buffer.position(access.address));
  }
  void series(const Series& series) override;

  /// Calls `test(buffer, sector)` for each sector written here that `other` touched, until that returns true.
  template <class Test>
  bool any_written_and_touched(const Footprints& other, Test test) const {
    for (const Buffer* buffer : touched_) {
      const Sectors *mine = sectors_.find(*buffer), *theirs = other.sectors_.find(*buffer);
      const auto visit = [&](uint64_t sector) { return test(*buffer, sector); };
      if (theirs &&
          (mine->written.any_in_both(theirs->read, visit) || mine->written.any_in_both(theirs->written, visit)))
        return true;
    }
    return false;
  }

 private:
  struct Sectors {
    explicit Sectors(const Buffer& buffer) : read(buffer.origin + buffer.size), written(buffer.origin + buffer.size) {}

    bool touched = false;
    SectorSet read, written;
  };

  Sectors& touch(const Buffer& buffer) {
    Sectors& sectors = sectors_[buffer];
    if (!sectors.touched) touched_.push_back(&buffer);
    sectors.touched = true;
    return sectors;
  }
  [[gnu::always_inline]] SectorSet& set_for(const Access& access) {
    Sectors& sectors = touch(access.buffer);
    return access.site.kind == AccessKind::load ? sectors.read : sectors.written;
  }
  /// Also empties the sets, which are kept for the next launch.
  std::vector<device::Footprint> take_footprints();

  double scale_ = 1;  ///< See Launch::scales.
  PerBuffer<Sectors> sectors_;
  std::vector<const Buffer*> touched_;
};

}  // namespace warplab::analysis
