#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "common/error.hpp"
#include "grader/device/device.hpp"

namespace warplab::device {

/// For tests of the protocol: one flat megabyte, and launches that do what the test says.
class FakeDevice final : public Device {
 public:
  static constexpr uint64_t kSize = 1 << 20;

  explicit FakeDevice(std::function<LaunchReport(const Launch&)> on_launch) : on_launch_(std::move(on_launch)) {}

  std::optional<Module> load(const Image& image) override {
    if (image.memory_limit == 0) return {};
    return Module{.kernels = {{.name = image.ptx, .parameters = {{0, 8}, {8, 4}}}}, .symbols = {{"table", 64, 16}}};
  }
  std::optional<Address> allocate(const Allocation& allocation) override {
    if (allocation.size > kSize) return {};
    return allocation.lead;
  }
  void release(Address first_byte) override { range(first_byte, 1); }
  void upload(Address to, std::span<const std::byte> from) override {
    std::copy(from.begin(), from.end(), range(to, from.size()));
    written_ = true;
  }
  void download(std::span<std::byte> to, Address from) override {
    std::copy_n(range(from, to.size()), to.size(), to.begin());
  }
  void copy(Address to, Address from, uint64_t size) override { std::copy_n(range(from, size), size, range(to, size)); }
  void set(Address to, std::byte value, uint64_t size) override { std::fill_n(range(to, size), size, value); }
  bool take_written(Address) override { return std::exchange(written_, false); }
  uint64_t create_texture(const Texture& texture) override { return texture.texels.bytes(); }
  void destroy_texture(uint64_t handle) override { range(handle, 1); }
  LaunchReport launch(const Launch& launch) override { return on_launch_(launch); }

 private:
  std::byte* range(Address first, uint64_t size) {
    if (first > kSize || size > kSize - first) throw Error("outside the fake device");
    return memory_.data() + first;
  }

  std::function<LaunchReport(const Launch&)> on_launch_;
  std::vector<std::byte> memory_ = std::vector<std::byte>(kSize);
  bool written_ = false;
};

}  // namespace warplab::device
