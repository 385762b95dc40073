#include "grader/backend/worker.hpp"

#include <sys/mman.h>

#include <optional>

#include "common/descriptor.hpp"
#include "common/error.hpp"
#include "common/layout.hpp"
#include "common/wire/messages.hpp"
#include "grader/device/remote.hpp"
#include "grader/sandbox/process.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace warplab::backend {
namespace {

fs::path emulator_program() {
#if defined(__x86_64__)
  const bool capable =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  if (capable && environment_value("WARPLAB_EMULATOR") != "portable") {
    if (const auto fast = layout::find_helper("warplab-emulator-avx2")) return *fast;
  }
#endif
  return layout::helper("warplab-emulator");
}

Descriptor make_arena() {
  Descriptor arena(memfd_create("warplab-managed-memory", MFD_CLOEXEC));
  if (!arena || ftruncate(arena.get(), wire::kArenaBytes) != 0) throw_system_error("Cannot set up managed memory");
  return arena;
}

}  // namespace

/// Stands for whichever process is the worker now.
class Worker::Connection final : public device::Device {
 public:
  Connection(Kind kind, int gpu_index, bool want_counters) : kind(kind) {
    setup_ = {.arena_address = wire::kArenaBase,
              .arena_size = wire::kArenaBytes,
              .gpu = static_cast<uint32_t>(gpu_index),
              .want_counters = want_counters,
              .toolkit = kind == Kind::gpu ? toolchain::toolkit().root.string() : "",
              .toolkit_major = kind == Kind::gpu ? static_cast<uint32_t>(toolchain::toolkit().major) : 0};
    start();
  }

  std::optional<device::Module> load(const device::Image& image) override {
    if (!remote->usable()) start();
    return remote->load(image);
  }
  std::optional<device::Address> allocate(const device::Allocation& wanted) override {
    return remote->allocate(wanted);
  }
  // The memory of a worker that was lost went with it.
  void release(device::Address first_byte) override {
    if (remote->usable()) remote->release(first_byte);
  }
  void upload(device::Address to, std::span<const std::byte> from) override { remote->upload(to, from); }
  void download(std::span<std::byte> to, device::Address from) override { remote->download(to, from); }
  void copy(device::Address to, device::Address from, uint64_t size) override { remote->copy(to, from, size); }
  void set(device::Address to, std::byte value, uint64_t size) override { remote->set(to, value, size); }
  bool take_written(device::Address first_byte) override { return remote->take_written(first_byte); }

  device::LaunchReport launch(const device::Launch& launch) override {
    remote->set_launch_deadline(deadline);
    device::LaunchReport report = remote->launch(launch);
    if (remote->usable()) return report;
    process_->kill();
    if (kind == Kind::emulator) {
      throw Error("The emulator ran out of time before it ran out of work. The machine may be overloaded: try again.");
    }
    return report;
  }

  const Kind kind;
  const Descriptor arena = make_arena();
  std::optional<std::chrono::milliseconds> deadline;
  std::unique_ptr<device::Remote> remote;

 private:
  void start() {
    process_.reset();  // First, as a GPU's counters serve one process at a time.
    auto [ours, theirs] = make_socket_pair();
    const fs::path program = kind == Kind::gpu ? layout::helper("warplab-gpu") : emulator_program();
    process_.emplace(sandbox::Command{
        .arguments = {program},
        .environment = sandbox::inherited_environment(),
        .output = sandbox::Stream::null,
        .error = sandbox::Stream::inherit,
        .descriptors = {{theirs.get(), device::kSocketDescriptor}, {arena.get(), device::kArenaDescriptor}}});
    socket_ = std::move(ours);
    remote = std::make_unique<device::Remote>(socket_.get(), setup_);
  }

  device::Setup setup_;
  Descriptor socket_;
  std::optional<sandbox::Process> process_;
};

Worker::Worker(Kind kind, int gpu_index, bool want_counters)
    : connection_(std::make_unique<Connection>(kind, gpu_index, want_counters)) {}
Worker::~Worker() = default;

Worker::Kind Worker::kind() const { return connection_->kind; }
device::Device& Worker::device() { return *connection_; }
const device::Hello& Worker::hello() { return connection_->remote->hello(); }
device::Stopwatch& Worker::stopwatch() { return *connection_->remote; }
int Worker::arena() const { return connection_->arena.get(); }

void Worker::set_deadline(std::chrono::milliseconds deadline) {
  connection_->deadline = deadline.count() > 0 ? std::optional(deadline) : std::nullopt;
}

}  // namespace warplab::backend
