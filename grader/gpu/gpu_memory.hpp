#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "grader/device/device.hpp"
#include "grader/gpu/driver.hpp"

namespace warplab::gpu {

/// One program's allocations on the GPU. They go with this object.
class GpuMemory {
 public:
  GpuMemory(const Driver& driver, uint64_t limit, std::byte fresh) : driver_(driver), room_(limit), fresh_(fresh) {}
  GpuMemory(const GpuMemory&) = delete;
  GpuMemory& operator=(const GpuMemory&) = delete;
  ~GpuMemory();

  std::optional<device::Address> allocate(const device::Allocation& allocation);
  void release(device::Address first_byte);

  /// From now on released memory stays on the card, so that earlier launches can be replayed.
  void keep_released() { keeping_ = true; }
  bool keeps_released() const { return keeping_; }

 private:
  struct Block {
    uint64_t size = 0;
    std::unique_ptr<DeviceBuffer> buffer;  ///< Null for the program's own memory, which the card reaches over the bus.
  };

  bool map_host_memory(const device::Allocation& allocation);

  const Driver& driver_;
  uint64_t room_;
  std::byte fresh_;
  bool keeping_ = false;
  std::map<device::Address, Block> blocks_;
  std::vector<Block> kept_;
};

}  // namespace warplab::gpu
