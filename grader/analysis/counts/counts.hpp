#pragma once

#include <vector>

#include <map>
#include "grader/analysis/counts/tally.hpp"
#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// The exact counts of global and shared memory, for each instruction and buffer, and for the launch.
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
    const Instruction& instruction = instructions_[place_of(request)];
    __builtin_prefetch(instructions_[place_of(request) + 2].tally);
    if (instruction.buffer != &request.buffer ||
        !instruction.tally->add_repeat(request.shape, request.address, request.site.rewrite.requests)) {
      add(request);
    }
  }

 private:
  /// A pointer can lead one instruction to several buffers, and each must be charged with only its own bytes.
  struct Instruction {
    const Buffer* buffer = nullptr;  ///< Of the last request, as are the next two.
    bool spans = false;
    Tally* tally = nullptr;
    std::map<std::pair<std::string, bool>, Tally> tallies;  ///< By the buffer's name, and Site::spans_buffers.
  };

  /// A generic instruction can reach both spaces.
  static size_t place_of(const Access& request) {
    return 2 * size_t{request.index} + (request.buffer.space == device::Space::shared);
  }
  void add(const Access& request);

  const Scene* scene_ = nullptr;
  const RunningBlock* block_ = nullptr;
  uint32_t warp_ = 0;
  std::vector<Instruction> instructions_;  ///< By `place_of`, with two empty ones after the last.
};

}  // namespace warplab::analysis
