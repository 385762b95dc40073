#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "grader/device/device.hpp"
#include "grader/device/stopwatch.hpp"
#include "grader/device/worker_setup.hpp"

namespace warplab::device {

/// A Device in a worker process that runs `serve`. The caller starts the process, owns the descriptors, and kills the
/// worker.
///
/// An Error in the worker is thrown again here, and the worker lives on. A worker that dies or falls silent throws
/// Error too, and is lost. One thread may use a Remote at a time.
class Remote final : public Device, public Stopwatch {
 public:
  /// Does not wait, so a GPU can start while the compiler runs.
  explicit Remote(Ends ends, const Setup& setup = {});
  ~Remote() override;

  /// Waits until the worker has started. If it cannot run kernels, every other call throws.
  const Hello& hello();

  /// A launch that takes longer ends as Outcome::timeout, and the worker is lost. At first there is no deadline.
  void set_launch_deadline(std::optional<std::chrono::milliseconds> deadline);

  /// False after a fault, a timeout or the worker's death: kill it and start another.
  bool usable() const;

  std::optional<Module> load(const Image& image) override;
  std::optional<Address> allocate(const Allocation& allocation) override;
  void release(Address first_byte) override;
  void upload(Address to, std::span<const std::byte> from) override;
  void download(std::span<std::byte> to, Address from) override;
  void copy(Address to, Address from, uint64_t size) override;
  void set(Address to, std::byte value, uint64_t size) override;
  bool take_written(Address first_byte) override;
  uint64_t create_texture(const Texture& texture) override;
  void destroy_texture(uint64_t handle) override;
  void start_journal() override;
  std::string finish_journal() override;
  LaunchReport launch(const Launch& launch) override;

  void start_recording() override;
  void stop_recording() override;
  Timing time_recording(uint64_t copy_bytes) override;

 private:
  class Link;
  std::unique_ptr<Link> link_;
};

}  // namespace warplab::device
