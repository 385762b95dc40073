#include "grader/profiling/run_program.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/host/host_failure.hpp"
#include "grader/host/host_process.hpp"
#include "grader/profiling/repeats.hpp"
#include "grader/toolchain/host_lines.hpp"

namespace warplab::profiling {
namespace {

constexpr runtime::Limits kNoLimits{{}, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
constexpr int kUnsupportedStatus = 2;
constexpr std::chrono::seconds kTimeToFlush{5};

sandbox::Command command_for(const host::Program& program, const backend::Worker& worker,
                             const ProfileOptions& options) {
  const sandbox::Stream stream = options.quiet ? sandbox::Stream::null : sandbox::Stream::inherit;
  sandbox::Command command{.arguments = {program.linked.executable},
                           .environment = sandbox::inherited_environment(),
                           .input = stream,
                           .output = stream,
                           .error = stream,
                           .descriptors = {{worker.arena(), wire::kArena}}};
  command.name = fs::path(program.compiled.files.front().path).replace_extension();
  command.arguments.insert(command.arguments.end(), options.arguments.begin(), options.arguments.end());
  if (options.quiet) {
    command.confinement.profile = sandbox::Confinement::Profile::read_only;
    command.limits.wall_time = options.host_time;
  } else if (options.output_to_stderr) {
    command.descriptors.push_back({STDERR_FILENO, STDOUT_FILENO});
  }
  return command;
}

/// Applies the filter and the launch limit, and keeps what the report would otherwise lose.
class Selection {
 public:
  Selection(const ProfileOptions& options, runtime::Ledger& ledger, Profile& profile)
      : options_(options), ledger_(ledger), profile_(profile) {}

  runtime::Treatment before(const record::KernelInfo& kernel) {
    ++profile_.launches_run;
    if (options_.on_launch) options_.on_launch(kernel, profile_.launches_run);
    const bool wanted = !options_.wanted || options_.wanted(kernel);
    recording_ = wanted && wanted_++ >= options_.launch_skip && recorded_ < options_.launch_count;
    recorded_ += recording_;
    return {.record = recording_,
            .read_counters = recording_ && options_.read_counters,
            .sampled_blocks = options_.sampled_blocks,
            .scales = options_.quick,
            .estimate = recording_,
            .rehearse = recording_};
  }

  void after(const record::KernelInfo& kernel, const device::LaunchReport& report) {
    if (!recording_ && report.outcome != device::Outcome::completed && !ledger_.stopped()) {
      profile_.notes.push_back(warplab::format("Launch {} ({}), which is not reported, failed. {}",
                                               grouped(profile_.launches_run), kernel.short_name(), report.message));
    }
    if (options_.stop_after_count && recorded_ == options_.launch_count && !ledger_.stopped()) {
      finished_ = true;
      ledger_.stop(runtime::Ending::limit, warplab::format("The program was stopped after launch {}, as asked.",
                                                           grouped(profile_.launches_run)));
    }
  }

  bool finished() const { return finished_; }

 private:
  const ProfileOptions& options_;
  runtime::Ledger& ledger_;
  Profile& profile_;
  uint64_t wanted_ = 0, recorded_ = 0;
  bool recording_ = false, finished_ = false;
};

/// If we fail, the program first gets to write out what it has printed so far.
runtime::Server::Pause serve_or_flush(runtime::Server& server, host::HostProcess& host) {
  try {
    return server.serve(host);
  } catch (const Error&) {
    host.hang_up();
    host.process().wait_for(kTimeToFlush);
    throw;
  }
}

std::string library_note(const Profile& profile) {
  std::vector<std::string> calls;
  calls.reserve(profile.library_calls.size());
  for (const auto& [name, count] : profile.library_calls) {
    calls.push_back(warplab::format("{} ({})", name, counted(count, "call")));
  }
  return warplab::format(
      "cuBLAS ran outside the emulator, in a library for the CPU, so it has no counts and no time: {}. Any speed that "
      "the program prints for it means nothing.",
      listed(calls));
}

void add_notes(Profile& profile, const runtime::CallResult& result, const ProfileOptions& options,
               const runtime::Server& server, bool on_gpu) {
  for (const runtime::Violation& violation : result.violations) {
    const std::string others =
        violation.count > 1 ? warplab::format(" In all, {} such calls failed.", grouped(violation.count)) : "";
    profile.notes.push_back(violation.message + others);
  }
  if (std::any_of(profile.launches.begin(), profile.launches.end(), [](const auto& each) { return each->sampled; })) {
    profile.notes.push_back(
        options.quick
            ? "With --quick, most blocks did not run. The program's results are incomplete, so its own checks may "
              "fail, and a hazard in the other blocks goes unseen."
            : warplab::format("Sampled: at most {} of each launch ran. The counts are theirs alone, and the program's "
                              "results are incomplete.",
                              counted(options.sampled_blocks, "block")));
  }
  const runtime::LostOutput& lost = server.lost_output();
  if (lost.lines > 0) {
    profile.notes.push_back(warplab::format(
        "A launch printed {} lines, and an H100 would have lost some: its buffer holds {} calls of printf. Print less, "
        "or raise cudaLimitPrintfFifoSize, at 256 bytes a call.",
        grouped(lost.lines), grouped(lost.room)));
  }
  if (lost.unawaited_bytes > 0) {
    profile.notes.push_back(warplab::format(
        "The program ended without waiting for kernels that call printf. Their {} are shown here, but a card would "
        "most likely have printed nothing: it drops the output of a kernel that is still running. Call "
        "cudaDeviceSynchronize before main returns.",
        counted(lost.unawaited_bytes, "byte")));
  }
  profile.library_calls = server.library_calls();
  if (!profile.library_calls.empty()) profile.notes.push_back(library_note(profile));
  if (result.timed_itself) {
    profile.notes.push_back(
        on_gpu ? "The program timed itself with events. Those are not GPU times: they measure warplab at work."
               : record::estimated_events_note(profile.card));
  }
}

}  // namespace

Profile run_program(const host::Program& program, backend::Worker& worker, const cards::Card& card,
                    const ProfileOptions& options) {
  const bool on_gpu = worker.kind() == backend::Worker::Kind::gpu;
  worker.device().on_progress = options.on_progress;
  device::Image image = program.image();
  image.threads = options.threads;
  Repeats without_repeats(worker.device());
  runtime::Context context{.device = on_gpu ? static_cast<device::Device&>(worker.device()) : without_repeats,
                           .card = card,
                           .ledger = runtime::Ledger(kNoLimits),
                           .on_gpu = on_gpu,
                           .arena = worker.arena(),
                           .cuda_major = toolchain::toolkit().major};
  context.host_line = [&](std::span<const uint64_t> calls) {
    const auto found =
        toolchain::first_own_line(program.linked.executable, calls, program.compiled.files, program.directory);
    return found ? device::SourceLine{found->file, found->line} : device::SourceLine{};
  };
  runtime::Server server(std::move(context), std::move(image), program.compiled.kernels);
  Profile profile{
      .arguments = options.arguments, .sources = program.compiled.files, .kernels = server.launcher().kernels()};
  Selection selection(options, server.ledger(), profile);
  server.launcher().policy = {
      .work_limit = options.work_limit,
      .before = [&](const record::KernelInfo& kernel) { return selection.before(kernel); },
      .after = [&](const auto& kernel, const auto& report) { selection.after(kernel, report); }};

  host::HostProcess host(command_for(program, worker, options), false);
  // A program that was told to stop flushes its output first. One that does not listen is killed.
  if (serve_or_flush(server, host) == runtime::Server::Pause::stopped && !host.process().wait_for(kTimeToFlush)) {
    host.process().kill();
  }
  const sandbox::Outcome outcome = host.finish();

  const runtime::CallResult result = server.take_result();
  static_cast<record::Run&>(profile) = result;
  profile.exit_status = outcome.shell_status();
  if (result.ending == runtime::Ending::unsupported) {
    const std::string place =
        result.where.line != 0 ? warplab::format("{}:{}: ", result.where.file, result.where.line) : "";
    profile.unsupported = place + result.message;
  } else if (result.ending != runtime::Ending::returned) {
    profile.notes.push_back(result.message);
  } else if (outcome.end != sandbox::Outcome::End::exited) {
    profile.notes.push_back(host::explain_end(outcome, server.last_words(), server.memory(), kNoLimits, "").message);
  }
  if (result.ending != runtime::Ending::returned) profile.exit_status = selection.finished() ? 0 : kUnsupportedStatus;
  add_notes(profile, result, options, server, on_gpu);
  return profile;
}

}  // namespace warplab::profiling
