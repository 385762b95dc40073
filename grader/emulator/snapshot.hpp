#pragma once

#include <cstdint>
#include <vector>

#include "grader/emulator/job.hpp"

namespace warplab::emulator {

/// A copy of some buffers, to go back to.
class Snapshot {
 public:
  /// They must be the emulator's Regions. `cores` threads do the copying.
  explicit Snapshot(const std::vector<const analysis::Buffer*>& buffers, size_t cores = 1);
  void restore() const;

  static uint64_t size_of(const std::vector<const analysis::Buffer*>& buffers);

 private:
  std::vector<const Region*> regions_;
  std::vector<analysis::ZeroPages> copies_;
};

}  // namespace warplab::emulator
