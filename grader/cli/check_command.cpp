#include "grader/cli/check_command.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/check.hpp"

namespace warplab::cli {
namespace {

struct Format {
  const char* option;
  std::string (*render)(const grading::Result&);
};

constexpr std::array<Format, 3> kFormats = {
    {{"--json", report::check_json}, {"--html", report::check_html}, {"--junit", report::check_junit}}};

/// Before any work is done, and before `check LAB --json mine.cu` can overwrite somebody's evening.
void refuse_bad_destinations(const Arguments& arguments, const fs::path& graded) {
  std::vector<fs::path> taken;
  for (const Format& format : kFormats) {
    if (!arguments.has(format.option)) continue;
    const fs::path file = arguments.text(format.option);
    const std::string shown = printable_line(file.string()), extension = lower_case(file.extension().string());
    std::error_code missing;
    if (file.empty() || fs::is_directory(file, missing)) {
      throw Error(warplab::format("{} takes the name of a file to write, or - for standard output.", format.option));
    }
    if (extension == ".cu" || extension == ".cuh" || fs::equivalent(file, graded, missing)) {
      throw Error(warplab::format("{0} would overwrite {1}. It takes the name of the report: {0} REPORT {1}",
                                  format.option, shown));
    }
    if (std::count(taken.begin(), taken.end(), file) > 0 && file != "/dev/null") {
      throw Error(warplab::format("Two reports cannot both go to {}.", file == "-" ? "standard output" : shown));
    }
    taken.push_back(file);
  }
}

void write_reports(const Arguments& arguments, const grading::Result& result) {
  const auto to_output = [&](const Format& format) { return arguments.text(format.option) == "-"; };
  if (std::none_of(kFormats.begin(), kFormats.end(), to_output)) {
    const report::Terminal terminal = report::Terminal::of(1);
    terminal.print(report::check_text(result, terminal));
  }
  for (const Format& format : kFormats) {
    if (!arguments.has(format.option)) continue;
    const std::string text = format.render(result);
    if (!to_output(format)) {
      write_file(arguments.text(format.option), text);
    } else if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
      throw_system_error("Cannot write to standard output");
    }
  }
}

int check(const Arguments& arguments) {
  const course::Catalog catalog = catalog_for(arguments);
  course::Lab lab = catalog.find(arguments.text("LAB"));
  for (const std::string& assignment : arguments.all("--points")) course::override_points(lab, assignment);
  const fs::path file = arguments.has("FILE") ? fs::path(arguments.text("FILE")) : from_here(catalog.working_file(lab));
  refuse_bad_destinations(arguments, file);

  const grading::Result result = check_file(lab, file, arguments);
  write_reports(arguments, result);
  // A lab named by its path, or with other points, is being graded for somebody else.
  if (arguments.text("LAB") == lab.name && !arguments.has("--points"))
    study::Workspace(catalog).record(lab, file, result);
  return result.full_marks() ? kSuccess : kFailure;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Grade a file against a lab",
      .options = {lab_argument(),
                  file_argument(),
                  backend_option(),
                  device_option(),
                  json_option(),
                  html_option(),
                  {"--junit", "Write the result as JUnit XML; - is standard output", Takes::file},
                  {"--seed", "Seeds the inputs; by default it comes from the file's text", Takes::number},
                  {.name = "--points",
                   .help = "CHECK=N makes a check worth N points; may be repeated",
                   .repeats = true},
                  {"--require-confinement", "Give no grade unless the file can be confined", Takes::nothing},
                  labs_option()},
      .run = check,
      .footer = "Exits 0 for full marks, 1 for anything less, and 2 when there is no grade.",
  };
}

}  // namespace warplab::cli
