#include "grader/cli/study/doctor.hpp"

#include <algorithm>
#include <functional>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/backend/worker.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/device/worker_setup.hpp"
#include "grader/report/progress.hpp"
#include "grader/sandbox/confinement.hpp"
#include "grader/toolchain/compile.hpp"

namespace warplab::cli::study {
namespace {

using report::Terminal;
using report::Tone;

/// `lacking` is something that the labs can do without.
enum class Health : uint8_t { good, lacking, broken };

struct Observation {
  Health health;
  std::string text, fix;
};

Observation compiler() {
  const report::Progress progress("Trying the compiler");
  const toolchain::Toolkit& toolkit = toolchain::toolkit();
  // A text that was never compiled before, or the cache would answer for a compiler that no longer works.
  const ScratchDirectory scratch;
  write_file(scratch / "doctor.cu", warplab::format("// {}\n__global__ void kernel(int* out) {{ *out = 1; }}\n",
                                                    std::chrono::system_clock::now().time_since_epoch().count()));
  const toolchain::Compiled compiled = toolchain::compile(toolchain::read_source(scratch / "doctor.cu"));
  const std::string found =
      warplab::format("nvcc {} at {}, with {}", toolkit.version, toolkit.nvcc.string(), toolkit.host_compiler.string());
  if (!compiled.problem) return {Health::good, found};
  return {Health::broken, found + ", cannot compile a one-line kernel: " + compiled.problem->message,
          "Set WARPLAB_NVCC to another nvcc, or reinstall the toolkit."};
}

/// Grades a stub, as nothing less tries the linker, the sandbox and the emulator's worker together.
Observation emulator() {
  const course::Lab lab = course::Catalog(layout::data()).labs().at(0);
  const ScratchDirectory scratch;
  write_file(scratch / "stub.cu", read_file(lab.stub()));
  const Arguments emulated{.fallbacks = {{"--backend", "emulator"}, {"--device", device_option().fallback}}};
  const grading::Result result = check_file(lab, scratch / "stub.cu", emulated);
  const bool ran = std::any_of(result.kernels.begin(), result.kernels.end(),
                               [](const grading::KernelUse& use) { return use.launches > 0; });
  if (ran) return {Health::good, "runs and grades the stub of " + lab.name};
  const grading::CheckResult* failure = result.first_failure();
  return {Health::broken, "cannot run the stub of " + lab.name + ": " + (failure ? failure->message : "no kernel ran"),
          "Reinstall warplab. If that does not help, report this output as a bug."};
}

Observation labs(const Arguments& arguments) {
  const course::Catalog catalog = catalog_for(arguments);
  const std::string count = counted(catalog.labs().size(), "lab");
  if (const std::optional<fs::path>& own = catalog.own_folder()) return {Health::good, count + " in " + own->string()};
  return {Health::lacking, count + " bundled, but no folder of yours here",
          "Go to yours, or run `" + typed("init mylabs") + "`."};
}

Observation driver(const device::Hello& gpu) {
  if (!gpu.runs_kernels()) return {Health::lacking, gpu.reason, gpu.fix};
  return {Health::good, warplab::format("{} (sm_{}), with a driver for CUDA {}.{}", gpu.name, gpu.arch,
                                        gpu.driver_version / 1000, gpu.driver_version % 1000 / 10)};
}

Observation counters(const device::Hello& gpu) {
  if (gpu.reads_counters()) return {Health::good, "readable, and right on a kernel whose counts are known"};
  if (!gpu.runs_kernels())
    return {Health::lacking, "no GPU to read them from; the labs need none, as the emulator counts"};
  return {Health::lacking, gpu.reason + ", so the emulator counts", gpu.fix};
}

Observation confinement() {
  std::vector<fs::path> toolkit;
  try {
    toolkit = toolchain::toolkit().directories;
  } catch (const Error&) {
    toolkit.clear();  // The compiler's own row has said why.
  }
  const std::string warning = sandbox::confinement_warning(toolkit);
  if (warning.empty()) return {Health::good, "submissions are confined by " + listed(sandbox::layers(toolkit))};
  return {Health::lacking, "incomplete, which matters only when grading other people's files", warning};
}

device::Hello ask_gpu() {
  const report::Progress progress("Trying the GPU");
  try {
    return backend::Worker(backend::Worker::Kind::gpu).hello();
  } catch (const Error& error) {
    return {.obstacle = device::Obstacle::driver_failed, .reason = error.what()};
  }
}

/// Prints one row. Returns whether grading can go ahead, as far as this part goes.
bool examine(const std::string& part, const std::function<Observation()>& observe) {
  Observation seen;
  try {
    seen = observe();
  } catch (const Error& error) {
    seen = {Health::broken, error.what()};  // An Error's message says what to do.
  }
  const Terminal terminal = Terminal::of(1);
  const std::string mark = seen.health == Health::good      ? terminal.paint(Tone::good, "✓")
                           : seen.health == Health::lacking ? terminal.paint(Tone::warning, "-")
                                                            : terminal.paint(Tone::bad, "✗");
  constexpr size_t kIndent = 15;
  terminal.print(terminal.wrap(report::padded_right(mark + " " + part, kIndent), printable(seen.text), kIndent));
  if (!seen.fix.empty()) terminal.print(terminal.wrap(printable(seen.fix), kIndent));
  return seen.health != Health::broken;
}

int doctor(const Arguments& arguments) {
  const Terminal terminal = Terminal::of(1);
  terminal.print(warplab::format("warplab {}\n\n", layout::version()));
  device::Hello gpu;
  bool ready = examine("compiler", compiler);
  ready = ready && examine("emulator", emulator);
  ready &= examine("labs", [&] { return labs(arguments); });
  ready &= examine("driver", [&] { return driver(gpu = ask_gpu()); });
  ready &= examine("counters", [&] { return counters(gpu); });
  ready &= examine("confinement", confinement);
  terminal.print("\n" +
                 (ready ? terminal.paint(Tone::good, "This machine can grade the labs.")
                        : terminal.paint(Tone::bad, "This machine cannot grade yet: mend what is marked ✗.")) +
                 "\n");
  return ready ? kSuccess : kFailure;
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Try the compiler, driver, counters and confinement, and give fixes",
          .options = {labs_option()},
          .run = doctor,
          .footer = "Exits 0 if this machine can grade, with or without a GPU, and 1 if not."};
}

}  // namespace warplab::cli::study
