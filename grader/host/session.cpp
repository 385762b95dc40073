#include "grader/host/session.hpp"

#include <sys/resource.h>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/backend/worker.hpp"
#include "grader/host/host_failure.hpp"
#include "grader/host/host_process.hpp"

namespace warplab::host {
namespace {

/// Room on the device for the lab's buffers, on top of what the program may use.
constexpr uint64_t kBufferRoom = uint64_t{16} << 30;

device::Image image_of(const Program& program, const runtime::Limits& limits) {
  device::Image image = program.image();
  image.poison = true;
  image.memory_limit = limits.device_memory + kBufferRoom;
  return image;
}

sandbox::Command command_for(const Program& program, const runtime::Limits& limits) {
  return {.arguments = {program.linked.executable},
          .limits = {.wall_time = 2 * limits.host_time,
                     .cpu_time = limits.host_time,
                     .memory_bytes = limits.host_memory,
                     .file_bytes = limits.output + 1,
                     .stack_bytes = 8 << 20},
          .confinement = {sandbox::Confinement::Profile::program}};
}

/// Throws unless the program's end can be laid at its own door.
void require_own_end(const sandbox::Outcome& outcome, const runtime::Limits& limits) {
  if (outcome.killed_from_outside()) {
    throw Error(
        warplab::format("the program {} from outside, perhaps for want of memory on this machine. There is no "
                        "grade: try again.",
                        sandbox::describe(outcome)));
  }
  if (sandbox::machine_limit(RLIMIT_AS) < limits.host_memory || sandbox::machine_limit(RLIMIT_FSIZE) <= limits.output) {
    throw Error(
        warplab::format("the program {}, on a machine whose `ulimit -v` or `ulimit -f` gives it less than "
                        "the labs allow. There is no grade.",
                        sandbox::describe(outcome)));
  }
}

}  // namespace

struct Session::State {
  State(const Program& program, backend::Worker& worker, const cards::Card& card, const runtime::Limits& limits,
        bool on_gpu)
      : device(worker.device()),
        host(command_for(program, limits), true),
        server({device, card, runtime::Ledger(limits), true, on_gpu, -1, toolchain::toolkit().major},
               image_of(program, limits), program.compiled.kernels),
        kernels(server.launcher().kernels()) {}

  /// Runs the program until it waits for a call, or until it can go no further.
  void run() {
    const runtime::Server::Pause pause = server.serve(host);
    if (pause == runtime::Server::Pause::ready) return;
    if (pause == runtime::Server::Pause::stopped) return host.process().kill();
    const sandbox::Outcome outcome = host.finish();
    output += host.take_output();
    runtime::Ledger& ledger = server.ledger();
    require_own_end(outcome, ledger.limits());
    HostFailure failure = explain_end(outcome, server.last_words(), server.memory(), ledger.limits(), output);
    ledger.stop(failure.ending, std::move(failure.message));
  }

  device::Device& device;
  HostProcess host;
  runtime::Server server;
  std::vector<record::KernelInfo> kernels;
  std::string output;
  bool started = false;
};

Session::Session(const Program& program, backend::Worker& worker, const cards::Card& card,
                 const runtime::Limits& limits)
    : state_(std::make_unique<State>(program, worker, card, limits, worker.kind() == backend::Worker::Kind::gpu)) {}
Session::~Session() = default;

const std::vector<record::KernelInfo>& Session::kernels() const { return state_->kernels; }
device::Device& Session::device() { return state_->device; }
bool Session::over() const { return state_->server.ledger().stopped(); }

device::Address Session::add_buffer(const device::Allocation& buffer) {
  return state_->server.memory().add_buffer(buffer);
}
void Session::release_buffers() { state_->server.memory().release_buffers(); }

runtime::CallResult Session::call(std::span<const Argument> arguments, const CallOptions& options) {
  if (arguments.size() > wire::kMaxArguments) throw Error("A lab's function can take at most 32 arguments.");
  State& state = *state_;
  runtime::Ledger& ledger = state.server.ledger();
  state.server.launcher().policy = {
      options.work_limit, options.work_of_launch, [&ledger, options](const record::KernelInfo&) {
        return runtime::Treatment{.read_counters = options.read_counters && ledger.launches_made() <= kMeasuredLaunches,
                                  .sampled_blocks = options.sampled_blocks,
                                  .estimate = options.estimate,
                                  .order = options.order,
                                  .find_races = options.find_races};
      }};
  if (!std::exchange(state.started, true)) state.run();
  if (!over()) {
    std::vector<uint64_t> words;
    for (const Argument& argument : arguments) words.push_back(argument.bits);
    state.server.begin_call(state.host, words, options.host_block, options.copies);
    state.run();
  }

  std::string output = std::exchange(state.output, {}) + state.host.take_output();
  if (output.size() > ledger.limits().output) {
    output.resize(ledger.limits().output);
    ledger.stop(runtime::Ending::limit, runtime::output_limit_message(ledger.limits()));
    state.host.process().kill();
  }
  runtime::CallResult result = state.server.take_result();
  result.output = std::move(output);
  return result;
}

}  // namespace warplab::host
