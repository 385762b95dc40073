#pragma once

#include <map>
#include <vector>

#include "grader/analysis/counts/tally.hpp"
#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// The exact counts of global and shared memory, for each instruction and buffer, and for the launch.
class Counts final : public Observer {
 public:
  bool begin(const Context& context) override;
  void merge(Counts& other);
  void report(device::LaunchReport& report) override;
  bool only_counts_loads_from(const Buffer& /*variable*/) const override { return true; }
  bool takes_series_after(const Access& /*access*/) const override { return true; }

  void switch_to(const RunningBlock& block, uint32_t warp) override {
    block_ = &block;
    warp_ = warp;
  }

  [[gnu::always_inline]] void request(const Access& request) override {
    Recent& recent = recent_[place_of(request)];
    if (recent.buffer != &request.buffer || !recent.streak.takes(request.shape, request.address)) [[unlikely]] {
      begin_streak(request);
    }
    recent.streak.length += request.site.rewrite.requests;
  }
  void series(const Series& series) override;
  void split_sectors(uint32_t site, int more) override {
    if (Tally* tally = instructions_[2 * size_t{site}].tally) {
      tally->add_sectors(int64_t{more} * scene_->sites[site].rewrite.requests);
    }
  }
  void repeated_loads(uint32_t site, uint64_t times) override {
    recent_[2 * size_t{site} + 1].streak.length += times * scene_->sites[site].rewrite.requests;
  }

 private:
  /// An instruction's last request.
  struct Recent {
    const Buffer* buffer = nullptr;
    Streak streak;
  };

  /// A pointer can lead one instruction to several buffers, and each must be charged with only its own bytes.
  struct Instruction {
    bool spans = false;  ///< Of the last request, as is the next.
    Tally* tally = nullptr;
    std::map<std::pair<std::string, bool>, Tally> tallies;  ///< By the buffer's name, and Site::spans_buffers.
  };

  /// A generic instruction can reach both spaces.
  static size_t place_of(const Access& request) {
    return 2 * size_t{request.index} + (request.buffer.space == device::Space::shared);
  }
  void begin_streak(const Access& request);
  void end_streaks();

  const Scene* scene_ = nullptr;
  const RunningBlock* block_ = nullptr;
  uint32_t warp_ = 0;
  std::vector<Recent> recent_;  ///< By `place_of`, as are the instructions.
  std::vector<Instruction> instructions_;
};

}  // namespace warplab::analysis
