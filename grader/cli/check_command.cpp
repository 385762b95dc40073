#include "grader/cli/check_command.hpp"

#include "common/files.hpp"
#include "common/format.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/pages.hpp"
#include "grader/cli/study/history.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/check.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/gcc_format.hpp"

namespace warplab::cli {
namespace {

const std::vector<std::string> kReports = {"--json", "--html", "--junit"};

void write_reports(const Arguments& arguments, const grading::Result& result,
                   const std::vector<report::Attempt>& attempts) {
  if (!takes_standard_output(arguments, kReports)) {
    const report::Terminal terminal = report::Terminal::of(1);
    terminal.print(report::check_text(result, terminal));
  }
  if (for_editor(arguments)) {
    write_report("-", report::check_gcc(result));
    report::Terminal::of(2).print(warplab::format("{}: {}\n", result.lab, report::score_words(result)));
  }
  if (arguments.has("--json")) write_report(arguments.text("--json"), report::check_json(result));
  if (arguments.has("--html")) write_report(arguments.text("--html"), check_page(result, attempts, arguments));
  if (arguments.has("--junit")) write_report(arguments.text("--junit"), report::check_junit(result));
}

int check(const Arguments& arguments) {
  const course::Catalog catalog = catalog_for(arguments);
  course::Lab lab = catalog.find(arguments.text("LAB"));
  for (const std::string& assignment : arguments.all("--points")) course::override_points(lab, assignment);
  const fs::path file = chosen_file(catalog, lab, arguments);
  refuse_bad_destinations(arguments, kReports, file);

  const grading::Result result = check_file(lab, file, arguments);
  std::vector<report::Attempt> attempts;
  // A lab named by its path, or with other points, is being graded for somebody else. One case is no attempt.
  if (arguments.text("LAB") == lab.name && !arguments.has("--points") && !arguments.has("--case")) {
    const study::Workspace workspace(arguments);
    workspace.record(lab, file, result);
    if (arguments.has("--html")) attempts = study::attempts_up_to(workspace.progress(), result);
  }
  write_reports(arguments, result, attempts);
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
                  no_machine_code_option(),
                  format_option(),
                  {"--junit", "Write the result as JUnit XML; - is standard output", Takes::file},
                  {"--case", "Run only this row of parameters, as in 33,65, and give no score"},
                  seed_option(),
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
