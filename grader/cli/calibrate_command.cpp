#include "grader/cli/calibrate_command.hpp"

#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/calibration/calibration.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/report/progress.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli {
namespace {

int calibrate(const Arguments& arguments) {
  refuse_bad_destinations(arguments, {"--out"}, {});
  const cards::Card card = calibration::first_gpu();
  const std::string file = arguments.text("--out");
  const std::string text = [&] {
    const report::Progress progress("Measuring " + card.name);
    return calibration::measure(card);
  }();
  write_report(file, text);
  if (takes_standard_output(arguments, {"--out"})) return kSuccess;
  const std::string choice = cards::names_a_file(file) ? file : "./" + file;
  report::Terminal::of(1).print(warplab::format(
      "Wrote {}, for {}.\nNext: {} profile FILE.cu --backend emulator --device {}\n", printable_line(file),
      printable_line(card.name), layout::command_name(), printable_line(shell_quoted(choice))));
  return kSuccess;
}

}  // namespace

Command calibrate_command() {
  return {
      .name = "calibrate",
      .summary = "Measure this machine's GPU, and write a card's file for --device",
      .options =
          {{.name = "--out", .help = "The file to write, such as mine.toml", .takes = Takes::file, .required = true}},
      .run = calibrate,
      .footer = "Needs an idle GPU with 1 GiB free, but not its counters. CUDA_VISIBLE_DEVICES chooses among several."};
}

}  // namespace warplab::cli
