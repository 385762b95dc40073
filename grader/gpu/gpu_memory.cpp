#include "grader/gpu/gpu_memory.hpp"

#include <algorithm>

namespace warplab::gpu {

GpuMemory::~GpuMemory() {
  for (const auto& [address, block] : blocks_) {
    if (!block.buffer) driver_.cuMemHostUnregister(reinterpret_cast<void*>(address));
  }
}

std::optional<device::Address> GpuMemory::allocate(const device::Allocation& allocation) {
  constexpr uint64_t kAlignment = 256;
  if (allocation.size > room_ || allocation.size > UINT64_MAX - kAlignment) return {};
  Block block{.size = allocation.size};
  device::Address first_byte = allocation.host_address;
  if (first_byte != 0) {
    if (!map_host_memory(allocation)) return {};
  } else {
    const uint64_t padding = (kAlignment - allocation.lead % kAlignment) % kAlignment;
    const uint64_t size = std::max<uint64_t>(padding + allocation.size, 1);
    block.buffer = std::make_unique<DeviceBuffer>(driver_, size);
    if (block.buffer->address() == 0) return {};
    // What an earlier case left here must not pass for an answer.
    driver_.check(driver_.cuMemsetD8(block.buffer->address(), static_cast<uint8_t>(fresh_), size), "clear memory");
    first_byte = block.buffer->address() + padding;
  }
  room_ -= allocation.size;
  blocks_.emplace(first_byte, std::move(block));
  return first_byte;
}

bool GpuMemory::map_host_memory(const device::Allocation& allocation) {
  const CUresult result =
      driver_.cuMemHostRegister(reinterpret_cast<void*>(allocation.host_address),
                                std::max<uint64_t>(allocation.size, 1), CU_MEMHOSTREGISTER_DEVICEMAP);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return false;
  driver_.check(result, "map managed or pinned memory");
  return true;
}

void GpuMemory::release(device::Address first_byte) {
  auto node = blocks_.extract(first_byte);
  if (!node) throw Error("The GPU worker was asked to free memory that it did not allocate.");
  room_ += node.mapped().size;
  if (!node.mapped().buffer) {
    driver_.cuMemHostUnregister(reinterpret_cast<void*>(first_byte));
  } else if (keeping_) {
    kept_.push_back(std::move(node.mapped()));
  }
}

}  // namespace warplab::gpu
