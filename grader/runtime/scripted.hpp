#pragma once

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "grader/runtime/server.hpp"

// For the server's tests and its fuzzer: a program that is a string of bytes, and a device that is fussy.
namespace warplab::runtime {

class ScriptedPeer final : public Peer {
 public:
  template <class Call>
  void say(const Call& call, const std::string& payload = {}) {
    wire::Request request{Call::kOp, static_cast<uint32_t>(payload.size())};
    request.put(call);
    script.append(reinterpret_cast<const char*>(&request), sizeof(request)).append(payload);
  }

  bool read(std::span<std::byte> bytes) override {
    if (bytes.size() > script.size() - done_) return false;
    std::copy_n(reinterpret_cast<const std::byte*>(script.data()) + done_, bytes.size(), bytes.begin());
    done_ += bytes.size();
    return true;
  }
  bool write(std::span<const std::byte> bytes) override {
    heard.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return true;
  }
  void print(std::string_view text) override { printed += text; }

  std::string script, heard, printed;

 private:
  size_t done_ = 0;
};

/// Has a kernel `k(int)` and a 16-byte variable `v`. Its memory reads as `secret`, which its kernel also prints.
/// Aborts if it is asked about memory that was never allocated.
class StrictDevice final : public device::Device {
 public:
  static constexpr device::Address kVariable = 0x1000, kSpacing = 0x1'0000;
  static constexpr uint64_t kLargest = 4096;

  explicit StrictDevice(char secret) : secret_(secret) {}

  std::optional<device::Module> load(const device::Image& /*image*/) override {
    sizes_ = {{kVariable, 16}};
    return device::Module{{{.name = "_Z1ki", .parameters = {{0, 4}}}}, {{"v", kVariable, 16}}};
  }
  std::optional<device::Address> allocate(const device::Allocation& allocation) override {
    if (allocation.size > kLargest) return std::nullopt;
    const device::Address first = allocation.host_address != 0 ? allocation.host_address : next_ += kSpacing;
    sizes_[first] = allocation.size;
    return first;
  }
  void release(device::Address first_byte) override {
    if (sizes_.erase(first_byte) != 1) std::abort();
  }
  void upload(device::Address to, std::span<const std::byte> from) override { touch(to, from.size()); }
  void download(std::span<std::byte> to, device::Address from) override {
    touch(from, to.size());
    std::fill(to.begin(), to.end(), static_cast<std::byte>(secret_));
  }
  void copy(device::Address to, device::Address from, uint64_t size) override {
    touch(to, size);
    touch(from, size);
  }
  void set(device::Address to, std::byte /*value*/, uint64_t size) override { touch(to, size); }
  bool take_written(device::Address /*first_byte*/) override { return true; }
  uint64_t create_texture(const device::Texture& texture) override {
    touch(texture.texels.first, texture.texels.storage == device::Texels::Storage::array ? texture.texels.bytes() : 1);
    return ++textures_;
  }
  void destroy_texture(uint64_t handle) override {
    if (handle - 1 >= textures_) std::abort();
  }

  device::LaunchReport launch(const device::Launch& launch) override {
    const uint64_t threads = launch.block.volume();
    if (launch.arguments.size() != 4 || threads == 0 || threads > cards::kMaxBlockThreads) std::abort();
    device::LaunchReport report{.output = std::string(8, secret_), .counters = device::Counters{}, .work = 10};
    (*report.counters)[device::Counter::global_load_requests] = static_cast<uint64_t>(launch.arguments[0]);
    if (launch.work_limit < report.work) report.outcome = device::Outcome::work_limit;
    return report;
  }

 private:
  void touch(device::Address first, uint64_t size) const {
    auto block = sizes_.upper_bound(first);
    if (block-- == sizes_.begin() || size > block->second || first - block->first > block->second - size) std::abort();
  }

  char secret_;
  uint64_t textures_ = 0;
  std::map<device::Address, uint64_t> sizes_;
  device::Address next_ = 0;
};

/// Everything that a graded program with this script is told, over all its calls, when device memory holds `secret`.
inline std::string heard_when_graded(const std::string& script, char secret) {
  StrictDevice device(secret);
  Server server({device, cards::find_card("t4"), Ledger({.device_memory = StrictDevice::kLargest}), true}, {}, {});
  server.memory().add_buffer({"in", 256});
  ScriptedPeer peer;
  peer.script = script;
  while (server.serve(peer) == Server::Pause::ready) server.ledger().take();
  return peer.heard;
}

}  // namespace warplab::runtime
