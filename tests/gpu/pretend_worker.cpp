// Takes warplab-gpu's place in fallback_test.py: the emulator, behaving as the GPU that $PRETEND_GPU names.
#include <cstdlib>

#include "common/files.hpp"
#include "grader/device/serve.hpp"
#include "grader/device/stopwatch.hpp"
#include "grader/emulator/emulator.hpp"

namespace warplab::device {
namespace {

class PretendGpu final : public Device, public Stopwatch {
 public:
  explicit PretendGpu(std::string kind) : kind_(std::move(kind)) {}

  std::optional<Module> load(const Image& image) override { return inner_->load(image); }
  std::optional<Address> allocate(const Allocation& allocation) override { return inner_->allocate(allocation); }
  void release(Address first_byte) override { inner_->release(first_byte); }
  void upload(Address to, std::span<const std::byte> from) override { inner_->upload(to, from); }
  void download(std::span<std::byte> to, Address from) override { inner_->download(to, from); }
  void copy(Address to, Address from, uint64_t size) override { inner_->copy(to, from, size); }
  void set(Address to, std::byte value, uint64_t size) override { inner_->set(to, value, size); }
  bool take_written(Address /*first_byte*/) override { return true; }
  uint64_t create_texture(const Texture& texture) override { return inner_->create_texture(texture); }
  void destroy_texture(uint64_t handle) override { inner_->destroy_texture(handle); }

  LaunchReport launch(const Launch& launch) override {
    if (kind_ == "faulting") return {.outcome = Outcome::fault, .message = "The card objected.", .cuda_error = 700};
    if (kind_ == "busy") return {.outcome = Outcome::timeout, .message = "The kernel was stopped."};
    if (kind_ == "dying") std::_Exit(1);
    if (kind_ == "idle") return {};
    LaunchReport report{.counters = inner_->launch(launch).counters};
    if (kind_ == "wasteful" && report.counters) (*report.counters)[Counter::global_load_sectors] *= 2;
    if (kind_ == "locked" || kind_ == "dropping" || !launch.read_counters) report.counters.reset();
    recorded_ += recording_;
    return report;
  }

  void start_recording() override { recording_ = true; }
  void stop_recording() override { recording_ = false; }
  /// Everything takes a microsecond, at 1,000 GB/s for the copy.
  Timing time_recording(uint64_t copy_bytes) override {
    return {.work_seconds = 1e-6, .copy_seconds = 2e-12 * static_cast<double>(copy_bytes), .launches = recorded_};
  }

 private:
  std::string kind_;
  std::unique_ptr<Device> inner_ = emulator::make_emulator();
  bool recording_ = false;
  uint32_t recorded_ = 0;
};

Started start(const Setup& /*setup*/) {
  const std::string kind = environment_value("PRETEND_GPU").value_or("");
  if (kind == "crashing") std::_Exit(1);
  if (kind == "absent") return {.hello = {.obstacle = Obstacle::no_driver, .reason = "there is no card"}};
  Hello hello{.name = "Pretend GPU", .arch = 90, .gpus = 1, .multiprocessors = 132, .memory_bytes = uint64_t{1} << 32};
  if (kind == "sm_100") hello.arch = 100;
  if (kind == "sm_120") hello.arch = 120;
  if (kind == "future") hello.arch = 990;
  if (kind == "locked") {
    hello.obstacle = Obstacle::no_permission;
    hello.reason = "the counters are locked";
  }
  return {std::make_unique<PretendGpu>(kind), hello};
}

}  // namespace
}  // namespace warplab::device

int main() { return warplab::device::serve(warplab::device::start); }
