#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/wire/messages.hpp"
#include "grader/runtime/launch_rules.hpp"
#include "grader/runtime/memory.hpp"
#include "grader/runtime/streams/stream_watch.hpp"
#include "grader/toolchain/compile.hpp"

namespace warplab::runtime {

/// What to do with one valid launch, besides running it.
struct Treatment {
  bool record = true;
  bool read_counters = true;
  uint64_t sampled_blocks = 0;
  bool scales = false;
  bool estimate = false;
  bool rehearse = false;
  device::Order order;
  bool find_races = true;
};

struct LaunchPolicy {
  uint64_t work_limit = UINT64_MAX;  ///< For the Ledger's whole account.
  uint64_t work_of_launch = 0;       ///< Charged to it for each launch, besides what the kernel does.
  std::function<Treatment(const record::KernelInfo&)> before = [](const record::KernelInfo&) { return Treatment{}; };
  std::function<void(const record::KernelInfo&, const device::LaunchReport&)> after = [](const auto&, const auto&) {};
};

/// The program's kernels: describes them, checks their launches, and runs those that are valid.
class Launcher {
 public:
  Launcher(Context& context, Memory& memory, StreamWatch& streams)
      : context_(context), memory_(memory), streams_(streams) {}

  void start(const std::vector<device::Kernel>& kernels, const std::vector<toolchain::KernelResources>& resources,
             std::string_view ptx);
  std::vector<record::KernelInfo> kernels() const;

  Answer<uint64_t> find(const std::string& mangled) const;
  /// Null for a number that find() never gave.
  Launchable* kernel(uint64_t number);

  wire::KernelFacts describe(const Launchable& kernel) const;
  cudaError_t allow_shared(Launchable& kernel, uint64_t bytes) const;
  uint32_t resident_blocks(const Launchable& kernel, uint64_t block_threads, uint64_t dynamic_shared_bytes) const;

  /// Records a launch that CUDA would turn down, and returns its error.
  cudaError_t check(const Launchable& kernel, const Configuration& configuration);
  /// Answers with what the kernel printed.
  Answer<std::string> launch(const Launchable& kernel, const Configuration& configuration,
                             std::span<const std::byte> arguments);

  LaunchPolicy policy;

 private:
  void act_on_outcome(const record::KernelInfo& kernel, const device::LaunchReport& report);

  Context& context_;
  Memory& memory_;
  StreamWatch& streams_;
  std::vector<Launchable> kernels_;
  uint32_t architecture_ = 0;
};

}  // namespace warplab::runtime
