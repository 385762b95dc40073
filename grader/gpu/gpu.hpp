#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "common/descriptor.hpp"
#include "grader/device/device.hpp"
#include "grader/device/stopwatch.hpp"
#include "grader/gpu/captured_stream.hpp"
#include "grader/gpu/driver.hpp"
#include "grader/gpu/gpu_memory.hpp"
#include "grader/gpu/gpu_textures.hpp"
#include "grader/gpu/profiler.hpp"

namespace warplab::gpu {

/// The right to read a GPU's counters, and the means.
struct CounterAccess {
  Descriptor lock;
  std::unique_ptr<LoadedModule> known_answer;
  std::unique_ptr<Profiler> profiler;  ///< Null if they cannot be read.
};

/// The GPU whose context is current.
class Gpu final : public device::Device, public device::Stopwatch {
 public:
  Gpu(const Driver& driver, CounterAccess counters) : driver_(driver), counters_(std::move(counters)) {}

  std::optional<device::Module> load(const device::Image& image) override;
  std::optional<device::Address> allocate(const device::Allocation& allocation) override;
  void release(device::Address first_byte) override;
  void upload(device::Address to, std::span<const std::byte> from) override;
  void download(std::span<std::byte> to, device::Address from) override;
  void copy(device::Address to, device::Address from, uint64_t size) override;
  void set(device::Address to, std::byte value, uint64_t size) override;
  bool take_written(device::Address /*first_byte*/) override { return true; }
  uint64_t create_texture(const device::Texture& texture) override;
  void destroy_texture(uint64_t handle) override;
  device::LaunchReport launch(const device::Launch& launch) override;

  void start_recording() override;
  void stop_recording() override { recording_ = false; }
  device::Timing time_recording(uint64_t copy_bytes) override;

 private:
  /// Starts something on the GPU and does not wait for it.
  using Step = std::function<CUresult()>;

  struct LoadedKernel {
    std::vector<device::Parameter> parameters;
    uint32_t shared_allowed = 0;  ///< Dynamic shared memory. It only grows, so that a recorded launch stays valid.
  };

  void retire_module();
  Step prepare(const device::Launch& launch);
  CUresult run(const Step& step);
  CUresult run_counted(const Step& step, const CapturedStream& output, device::LaunchReport& report);
  CUresult run_plain(const Step& step, const CapturedStream& output, device::LaunchReport& report);
  GpuMemory& memory();

  Driver driver_;
  CounterAccess counters_;
  std::vector<std::unique_ptr<LoadedModule>> modules_;  ///< By ImageUnit::module.
  std::vector<std::unique_ptr<LoadedModule>> retired_;
  uint64_t loaded_bytes_ = 0;  ///< Code and variables, of the module and the retired ones.
  std::map<std::string, LoadedKernel> kernels_;
  std::optional<GpuMemory> memory_;
  std::optional<GpuTextures> textures_;  ///< From the first that is made.
  bool grading_ = false;
  bool recording_ = false;
  std::vector<Step> recorded_;
  uint32_t recorded_launches_ = 0;
};

}  // namespace warplab::gpu
