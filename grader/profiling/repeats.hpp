#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/device/device.hpp"

namespace warplab::profiling {

/// Stands in front of the emulator, and spares it the repeats of a timing loop.
///
/// What a launch does follows from its arguments and the memory that it reads. So once a launch is known to leave
/// memory as it finds it, making it again would give the same report and change nothing, until something else writes
/// to a buffer that it touches.
class Repeats final : public device::Device {
 public:
  explicit Repeats(device::Device& emulator) : emulator_(emulator) {}

  std::optional<device::Module> load(const device::Image& image) override;
  std::optional<device::Address> allocate(const device::Allocation& allocation) override;
  void release(device::Address first_byte) override;
  void upload(device::Address to, std::span<const std::byte> from) override;
  void download(std::span<std::byte> to, device::Address from) override { emulator_.download(to, from); }
  void copy(device::Address to, device::Address from, uint64_t size) override;
  void set(device::Address to, std::byte value, uint64_t size) override;
  bool take_written(device::Address first_byte) override { return emulator_.take_written(first_byte); }
  uint64_t create_texture(const device::Texture& texture) override;
  void destroy_texture(uint64_t handle) override { emulator_.destroy_texture(handle); }
  device::LaunchReport launch(const device::Launch& launch) override;

 private:
  struct Extent {
    device::Address first = 0;
    uint64_t size = 0;

    bool operator==(const Extent&) const = default;
  };

  /// What some of the device's memory held.
  struct Contents {
    std::vector<Extent> extents;
    std::vector<std::byte> bytes;

    bool operator==(const Contents&) const = default;
  };

  struct Known {
    device::LaunchReport report;
    /// Set while making it again would change nothing, if the memory that it shares with the host still holds this.
    std::optional<Contents> settled;
  };

  /// Empty if that would cost much, beside running the launch.
  std::optional<Contents> read(std::vector<Extent> extents, const device::LaunchReport& report);
  std::optional<Contents> read_written(const device::LaunchReport& report);
  std::optional<Contents> read_shared(const device::LaunchReport& report);
  void changed(const std::string& buffer);
  void changed(device::Address address);

  device::Device& emulator_;
  /// False once launches may depend on what their footprints do not show: textures, and the heap of `malloc`.
  bool enabled_ = false;
  std::map<device::Address, device::Allocation> allocations_;
  std::map<std::string, Known> known_;  ///< By the whole of the launch.
};

}  // namespace warplab::profiling
