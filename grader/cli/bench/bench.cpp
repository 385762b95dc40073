#include "grader/cli/bench/bench.hpp"

#include <cmath>
#include <future>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/backend/backend.hpp"
#include "grader/cli/check.hpp"
#include "grader/grading/build.hpp"
#include "grader/grading/run_case.hpp"
#include "grader/report/progress.hpp"

namespace warplab::cli {
namespace {

// Several times any card's L2, so that the copy runs at the speed of its memory.
constexpr uint64_t kCopyBytes = 256 << 20;
constexpr std::chrono::seconds kLongestKernel{20};

struct Speed {
  std::string failure;  ///< Why there is none, in whole sentences.
  std::string compiler_messages;
  device::Timing timing;
  uint64_t job_bytes = 0;
};

std::string why_not_right(const grading::CaseRun& run) {
  if (run.call.ending == runtime::Ending::unsupported) throw Error(run.call.message);
  if (run.call.ending != runtime::Ending::returned) return run.call.message;
  if (!run.call.violations.empty()) return run.call.violations.front().message;
  if (!run.call.invalid_launches.empty()) return "A launch is not valid at this size.";
  return run.mismatch ? warplab::format("`{}` is wrong at this size.", run.mismatch->buffer) : "";
}

Speed measure(const course::Lab& lab, const toolchain::Source& source, backend::Worker& gpu) {
  report::Progress progress("Timing " + lab.name);
  auto making = std::async(std::launch::async, [&] { return course::CaseMaker(lab).make(*lab.bench, 0); });
  const cards::Card card = backend::card_of(gpu.hello());
  const grading::Build built = grading::build(lab, source, card);
  if (built.problem) return {.failure = built.problem->message, .compiler_messages = built.messages};

  const course::Case task = making.get();
  host::Session session(built.program, gpu, card);
  gpu.set_deadline(kLongestKernel);
  const grading::CaseRun run = grading::run_case(session, task,
                                                 {.call = {.read_counters = false},
                                                  .explain = false,
                                                  .before_call = [&] { gpu.stopwatch().start_recording(); },
                                                  .after_call = [&] { gpu.stopwatch().stop_recording(); }});
  if (!run.right()) return {.failure = why_not_right(run)};
  const device::Timing timing = gpu.stopwatch().time_recording(kCopyBytes);
  if (timing.launches == 0) return {.failure = "No kernel was launched."};
  return {.timing = timing, .job_bytes = task.job_load_bytes + task.job_write_bytes};
}

std::string describe(const Speed& speed, const report::Terminal& terminal) {
  const double rate = static_cast<double>(speed.job_bytes) / speed.timing.work_seconds;
  const double copy_rate = 2.0 * kCopyBytes / speed.timing.copy_seconds;
  const auto gigabytes = [](double bytes) { return grouped(std::llround(bytes / 1e9)); };
  return "  " +
         terminal.paint(report::Tone::strong, warplab::format("{:.3f} of cudaMemcpy's speed", rate / copy_rate)) +
         "\n" +
         terminal.wrap(
             warplab::format("{} GB/s of the bytes that the job needs, against {} GB/s. A call takes {:.3f} "
                             "ms on the GPU, in {} {}. Speed is never graded.",
                             gigabytes(rate), gigabytes(copy_rate), 1e3 * speed.timing.work_seconds,
                             grouped(speed.timing.launches), speed.timing.launches == 1 ? "launch" : "launches"),
             2);
}

}  // namespace

int bench(const Arguments& arguments) {
  const course::Catalog catalog = catalog_for(arguments);
  const course::Lab lab = catalog.find(arguments.text("LAB"));
  if (!lab.bench) throw Error(warplab::format("{} has no `bench` size in its lab.toml.", lab.name));
  const fs::path file = arguments.has("FILE") ? fs::path(arguments.text("FILE")) : from_here(catalog.working_file(lab));
  const toolchain::Source source = toolchain::read_source(file);

  backend::Worker gpu(backend::Worker::Kind::gpu, 0, /*want_counters=*/false);
  if (!gpu.hello().runs_kernels()) {
    throw Error(
        warplab::format("bench needs a GPU, and {}. The lab's handout has the speeds of an H100.", gpu.hello().reason));
  }
  const std::string title = warplab::format("{} on {}, {}", source.main.path, gpu.hello().name, lab.bench->name());
  const Speed speed = measure(lab, source, gpu);

  const report::Terminal terminal = report::Terminal::of(1);
  terminal.print(terminal.wrap(title) + speed.compiler_messages);
  if (speed.failure.empty()) {
    terminal.print(describe(speed, terminal));
    return kSuccess;
  }
  terminal.print(terminal.wrap("Not timed. " + printable(speed.failure), 2));
  const std::string named = arguments.has("FILE") ? " " + shell_quoted(source.main.path) : "";
  terminal.print(warplab::format("  Next: {} check {}{}\n", layout::command_name(), lab.name, named));
  return kFailure;
}

}  // namespace warplab::cli
