#pragma once

#include <cstdint>
#include <vector>

#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// The 32-byte sectors of a request to local memory. A word of all 32 threads' stacks is one line.
int local_sectors(const Shape& shape, Address address);

/// Counts what the machine code does, by source line: instructions, flops, divergent branches and local sectors.
class Instructions final : public Observer {
 public:
  bool begin(const Context& context) override;
  void merge(Instructions& other);
  /// Adds to the counters that Counts reported.
  void report(device::LaunchReport& report) override;

  [[gnu::always_inline]] void pass(const Passage& passage) override {
    Passes& passes = passes_[passage.mark];
    if (passage.active == kAllLanes) {
      ++passes.whole_warps;
    } else {
      passes.add_part(passage.active);
    }
    passes.diverged += passage.diverges;
  }

  void local_request(const Access& request) override {
    local_sectors_[request.index] += local_sectors(request.shape, request.address);
  }

 private:
  struct Passes {
    uint64_t whole_warps = 0, diverged = 0;
    uint64_t parts = 0, lanes = 0, quarters = 0;  ///< Of the passes by less than a whole warp.

    void add_part(Mask active);
  };

  const Scene* scene_ = nullptr;
  std::vector<Passes> passes_;           ///< By mark.
  std::vector<uint64_t> local_sectors_;  ///< By site.
};

}  // namespace warplab::analysis
