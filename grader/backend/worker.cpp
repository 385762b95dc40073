#include "grader/backend/worker.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <optional>

#include "common/descriptor.hpp"
#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/wire/messages.hpp"
#include "grader/device/remote.hpp"
#include "grader/sandbox/process.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace warplab::backend {
namespace {

/// The soft limit, which binds this process. A child's may be raised to sandbox::machine_limit.
uint64_t own_limit(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

/// The arena is a file and takes address space, though only what is used of it takes memory. So it must fit under the
/// shell's `ulimit -f`, and leave most of its `ulimit -v` for the rest.
uint64_t arena_bytes() {
  return std::min<uint64_t>({wire::kArenaBytes, own_limit(RLIMIT_FSIZE), own_limit(RLIMIT_AS) / 4});
}

/// The transfer buffer is a file too.
uint64_t transfer_bytes() {
  constexpr uint64_t kStaysInCache = 1 << 20;
  const uint64_t largest_file = own_limit(RLIMIT_FSIZE);
  if (largest_file == 0) throw Error("this machine's limit on the size of a file (ulimit -f) is 0.");
  return std::min(kStaysInCache, largest_file);
}

Descriptor file_in_memory(const char* name, uint64_t bytes, const char* failure) {
  Descriptor file(memfd_create(name, MFD_CLOEXEC));
  if (!file || ftruncate(file.get(), static_cast<off_t>(bytes)) != 0) throw_system_error(failure);
  return file;
}

}  // namespace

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

/// Stands for whichever process is the worker now.
class Worker::Connection final : public device::Device {
  /// Makes a call of the worker. If that finds it dead, the Error says how it died.
  template <class Method, class... Arguments>
  auto call(Method method, const Arguments&... arguments) {
    try {
      return (*remote.*method)(arguments...);
    } catch (const Error&) {
      const auto end = remote->usable() ? std::nullopt : process_->wait_for(std::chrono::seconds(1));
      if (!end || end->end == sandbox::Outcome::End::killed_by_us) throw;
      throw Error(
          warplab::format("The device worker has stopped: it {}.{}", sandbox::describe(*end),
                          end->killed_from_outside() ? " This machine may be short of memory: try again." : ""));
    }
  }

 public:
  Connection(Kind kind, int gpu_index, bool want_counters) : kind(kind) {
    setup_ = {.arena_address = wire::kArenaBase,
              .arena_size = arena_bytes(),
              .gpu = static_cast<uint32_t>(gpu_index),
              .want_counters = want_counters,
              .toolkit = kind == Kind::gpu ? toolchain::toolkit().root.string() : "",
              .toolkit_major = kind == Kind::gpu ? static_cast<uint32_t>(toolchain::toolkit().major) : 0};
    start();
  }

  std::optional<device::Module> load(const device::Image& image) override {
    if (!remote->usable()) start();
    return call(&device::Remote::load, image);
  }
  std::optional<device::Address> allocate(const device::Allocation& wanted) override {
    return call(&device::Remote::allocate, wanted);
  }
  // The memory of a worker that was lost went with it.
  void release(device::Address first_byte) override {
    if (remote->usable()) call(&device::Remote::release, first_byte);
  }
  void upload(device::Address to, std::span<const std::byte> from) override { call(&device::Remote::upload, to, from); }
  void download(std::span<std::byte> to, device::Address from) override { call(&device::Remote::download, to, from); }
  void copy(device::Address to, device::Address from, uint64_t size) override {
    call(&device::Remote::copy, to, from, size);
  }
  void set(device::Address to, std::byte value, uint64_t size) override { call(&device::Remote::set, to, value, size); }
  bool take_written(device::Address first_byte) override { return call(&device::Remote::take_written, first_byte); }
  uint64_t create_texture(const device::Texture& texture) override {
    return call(&device::Remote::create_texture, texture);
  }
  void destroy_texture(uint64_t handle) override {
    if (remote->usable()) call(&device::Remote::destroy_texture, handle);
  }
  void start_journal() override { call(&device::Remote::start_journal); }
  std::string finish_journal() override { return call(&device::Remote::finish_journal); }

  device::LaunchReport launch(const device::Launch& launch) override {
    remote->set_launch_deadline(deadline);
    remote->on_progress = on_progress;
    device::LaunchReport report = call(&device::Remote::launch, launch);
    if (remote->usable()) return report;
    process_->kill();
    if (kind == Kind::emulator) {
      throw Error("The emulator ran out of time before it ran out of work. The machine may be overloaded: try again.");
    }
    return report;
  }

  const Kind kind;
  const Descriptor arena = file_in_memory("warplab-managed-memory", arena_bytes(), "Cannot set up managed memory");
  std::optional<std::chrono::milliseconds> deadline;
  std::unique_ptr<device::Remote> remote;

 private:
  void start() {
    process_.reset();  // First, as a GPU's counters serve one process at a time.
    auto [ours, theirs] = make_socket_pair();
    const Descriptor transfers =
        file_in_memory("warplab-transfers", transfer_bytes(), "Cannot set up memory for the device worker");
    const fs::path program = kind == Kind::gpu ? layout::helper("warplab-gpu") : emulator_program();
    process_.emplace(sandbox::Command{.arguments = {program},
                                      .environment = sandbox::inherited_environment(),
                                      .output = sandbox::Stream::null,
                                      .error = sandbox::Stream::inherit,
                                      .descriptors = {{theirs.get(), device::kWorkerEnds.socket},
                                                      {transfers.get(), device::kWorkerEnds.transfers},
                                                      {arena.get(), device::kArenaDescriptor}}});
    socket_ = std::move(ours);
    remote = std::make_unique<device::Remote>(device::Ends{socket_.get(), transfers.get()}, setup_);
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
