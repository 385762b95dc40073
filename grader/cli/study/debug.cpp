#include "grader/cli/study/debug.hpp"

#include "grader/cli/check.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/debug_report.hpp"
#include "grader/report/progress.hpp"

namespace warplab::cli::study {
namespace {

grading::Debugging debug_file(const course::Lab& lab, const fs::path& file, const Arguments& arguments) {
  const auto given = [&](const std::string& option) {
    return arguments.has(option) ? std::optional(arguments.text(option)) : std::nullopt;
  };
  const toolchain::Source source = toolchain::read_source(file);
  report::Progress progress("Debugging " + lab.name);
  const grading::GradeOptions options{.device = arguments.text("--device"),
                                      .seed = arguments.number("--seed").value_or(grading::kStudySeed),
                                      .on_progress = [&](const std::string& label) { progress.set_label(label); }};
  return grading::debug(lab, source, options, given("--case"), given("--element"));
}

int debug(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const course::Lab lab = workspace.chosen_lab(arguments);
  const fs::path file = chosen_file(workspace.catalog(), lab, arguments);
  refuse_bad_destinations(arguments, {"--json"}, file);

  const grading::Debugging found = debug_file(lab, file, arguments);
  if (!takes_standard_output(arguments, {"--json"})) {
    const report::Terminal terminal = report::Terminal::of(1);
    terminal.print(report::debug_text(found, words_for(lab, file, arguments).run, terminal));
  }
  if (arguments.has("--json")) write_report(arguments.text("--json"), report::debug_json(found));
  return found.unbuilt ? kFailure : kSuccess;
}

}  // namespace

Command debug_command() {
  Option backend = backend_option();
  backend.help = "Only the emulator can trace, so this changes nothing";
  backend.choices = {"auto", "emulator"};
  return {.name = "debug",
          .summary = "Say who wrote an element, at which line, and from which inputs",
          .options = {lab_argument(false),
                      file_argument(),
                      {"--case", "The row of parameters, as in 33,65; by default the one that `check` shows"},
                      {"--element", "As in 'out[33]' or 'out[1][0]'; by default the first wrong one"},
                      seed_option(),
                      device_option(),
                      backend,
                      json_option(),
                      labs_option()},
          .run = debug,
          .footer = "It also explains the case's races and memory errors. Exits 1 only if the file does not build."};
}

}  // namespace warplab::cli::study
