#pragma once

#include <memory>
#include <vector>

#include "grader/analysis/counts/tally.hpp"
#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// The exact counts of global and shared memory, for each instruction and for the launch.
class Counts final : public Observer {
 public:
  bool begin(const Context& context) override;
  void merge(Counts& other);
  void report(device::LaunchReport& report) override;

  void switch_to(const RunningBlock& block, uint32_t warp) override {
    block_ = &block;
    warp_ = warp;
  }

  [[gnu::always_inline]] void request(const Access& request) override {
    Tally* tally = tallies_[place_of(request)].get();
    if (!tally || !tally->add_repeat(request.shape, request.address, request.site.rewrite.requests)) add(request);
  }

 private:
  /// A generic instruction can reach both spaces.
  static size_t place_of(const Access& request) {
    return 2 * size_t{request.index} + (request.buffer.space == device::Space::shared);
  }
  void add(const Access& request);

  const Scene* scene_ = nullptr;
  const RunningBlock* block_ = nullptr;
  uint32_t warp_ = 0;
  std::vector<std::unique_ptr<Tally>> tallies_;
};

}  // namespace warplab::analysis
