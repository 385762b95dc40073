#include "grader/cli/profile/commands.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cli/cores.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/pages.hpp"
#include "grader/cli/profile/launch_progress.hpp"
#include "grader/names/kernels.hpp"
#include "grader/project/plan.hpp"
#include "grader/report/gcc_format.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/progress.hpp"

namespace warplab::cli {
namespace {

const std::vector<std::string> kReports = {"--json", "--csv", "--html"};

profiling::Request request_from(const Arguments& arguments) {
  if (!arguments.has("FILE")) throw Error("Name a CUDA program: warplab profile FILE.cu");
  if (arguments.has("--stop") && !arguments.has("--launch-count")) throw Error("--stop needs --launch-count.");
  const std::vector<std::string> files = arguments.all("FILE");
  for (const std::string& file : files) refuse_bad_destinations(arguments, kReports, file);
  if (arguments.has("--quick") && arguments.has("--sample-blocks")) {
    throw Error("--quick chooses how many blocks to run, so it does not go with --sample-blocks.");
  }

  // -I and -D are among them, respelt.
  const project::NvccFlags flags = project::sort_nvcc_flags(arguments.all("--nvcc"));
  profiling::Request request{project::make_plan(files, arguments.all("--target"), flags),
                             backend::parse_backend(arguments.text("--backend"))};
  if (arguments.has("--device")) request.card = cards::chosen_card(arguments.text("--device"));
  request.kernels = arguments.all("--kernel");
  request.options = {.arguments = arguments.rest,
                     .launch_skip = arguments.number("--launch-skip").value_or(0),
                     .launch_count = arguments.number("--launch-count").value_or(UINT64_MAX),
                     .stop_after_count = arguments.has("--stop"),
                     .sampled_blocks = arguments.number("--sample-blocks").value_or(0),
                     .quick = arguments.has("--quick"),
                     .threads = static_cast<uint32_t>(
                         std::min<uint64_t>(arguments.number("--threads").value_or(usable_cores()), CPU_SETSIZE)),
                     .output_to_stderr = takes_standard_output(arguments, kReports)};
  return request;
}

profiling::Profile profile_with_progress(profiling::Request request, bool for_editor) {
  const report::Terminal screen = report::Terminal::of(STDERR_FILENO);
  std::optional<report::Progress> progress;
  std::optional<LaunchProgress> launches;
  request.on_compiler_output = [&](const std::string& text) { screen.print(text); };
  if (for_editor) {
    request.on_compiler_output = [file = request.plan.files.front().path](const std::string& text) {
      write_report("-", report::compiler_gcc(text, file));
    };
  }
  request.on_stage = [&](const std::string& stage) {
    progress.reset();
    launches.reset();
    if (!stage.empty()) progress.emplace(stage, screen);
  };
  const bool samples = request.options.quick || request.options.sampled_blocks != 0;
  request.options.on_launch = [&](const record::KernelInfo& kernel, uint64_t number) {
    if (!launches) launches.emplace(screen, /*suggests_quick=*/!samples);
    launches->start(names::brief_kernel_name(kernel.short_name()), number);
  };
  request.options.on_progress = [&](device::Progress blocks) {
    if (launches) launches->advance(blocks);
  };
  return profiling::profile(std::move(request));
}

int run(const Arguments& arguments) {
  if (arguments.has("--list-metrics")) {
    const auto terminal = report::Terminal::of(STDOUT_FILENO);
    terminal.print(report::metrics_text(terminal));
    return kSuccess;
  }
  const profiling::Request request = request_from(arguments);
  const std::vector<report::Metric> metrics = report::parse_metrics(arguments.all("--metrics"));
  const profiling::Profile result = profile_with_progress(request, for_editor(arguments));

  const auto terminal = report::Terminal::of(request.options.output_to_stderr ? STDERR_FILENO : STDOUT_FILENO);
  if (for_editor(arguments)) {
    write_report("-", report::profile_gcc(result));
    for (const std::string& note : result.notes) terminal.print(terminal.wrap("warplab: " + printable(note)));
  }
  if (!arguments.has("--quiet") && !for_editor(arguments)) {
    terminal.print(report::profile_text(result, metrics, terminal));
  } else if (!result.unsupported.empty()) {
    report::Terminal::of(STDERR_FILENO).print("warplab: " + result.unsupported + "\n");
  }
  if (arguments.has("--json")) write_report(arguments.text("--json"), report::profile_json(result, metrics));
  if (arguments.has("--csv")) write_report(arguments.text("--csv"), report::profile_csv(result, metrics));
  if (arguments.has("--html")) write_report(arguments.text("--html"), profile_page(result, metrics, arguments));
  return result.exit_status;
}

}  // namespace

std::vector<Command> profile_commands() {
  return {{
      .name = "profile",
      .summary = "Run any CUDA program and report each launch's counters",
      .options =
          {
              {.name = "FILE",
               .help = "The program's source files, or a compile_commands.json",
               .takes = Takes::file,
               .repeats = true},
              {.name = "--target", .help = "Which program of a compile_commands.json to run", .repeats = true},
              {.name = "-I", .help = "A folder of headers", .takes = Takes::folder, .repeats = true},
              {.name = "-D", .help = "A macro: NAME or NAME=VALUE", .repeats = true},
              {.name = "--nvcc", .help = "Any other word for nvcc: --nvcc=WORD", .repeats = true},
              backend_option(),
              device_option(),
              json_option(),
              {.name = "--csv", .help = "Write a row for each launch; - is standard output", .takes = Takes::file},
              html_option(),
              no_machine_code_option(),
              format_option(),
              {.name = "--quiet", .help = "Print only what the program prints", .takes = Takes::nothing},
              {.name = "--metrics", .help = "Figures to show: ours, Nsight Compute's or nvprof's", .repeats = true},
              {.name = "--list-metrics", .help = "List the names that --metrics takes", .takes = Takes::nothing},
              {.name = "--kernel", .help = "Report only this kernel; * and ? are wildcards", .repeats = true},
              {.name = "--launch-skip", .help = "Pass over the first N launches", .takes = Takes::number},
              {.name = "--launch-count", .help = "Report at most N launches", .takes = Takes::count},
              {.name = "--stop", .help = "End the program once they are reported", .takes = Takes::nothing},
              {.name = "--quick",
               .help = "Run as few blocks as needed, and scale the counts; results will be incomplete",
               .takes = Takes::nothing},
              {.name = "--sample-blocks",
               .help = "Run only N blocks of each launch; results will be incomplete",
               .takes = Takes::count},
              {.name = "--threads", .help = "Cores for the emulator; by default all", .takes = Takes::count},
          },
      .run = run,
      .footer = "What follows -- goes to the program. Common nvcc options work as they are:\n"
                "  warplab profile saxpy.cu -O3 -std=c++20 -DN=4096 -- input.txt\n"
                "  warplab profile main.cpp kernels.cu -rdc=true\n"
                "  warplab profile build/compile_commands.json --target saxpy\n"
                "The exit status is the program's, or 2 if warplab cannot build or run it.",
      .takes_rest = true,
      .respell = project::respell_nvcc_flags,
  }};
}

}  // namespace warplab::cli
