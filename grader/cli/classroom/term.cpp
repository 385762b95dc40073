#include "grader/classroom/results/term.hpp"

#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cli/classroom/class_folder.hpp"
#include "grader/cli/classroom/commands.hpp"
#include "grader/cli/classroom/grade_setup.hpp"
#include "grader/cli/classroom/grade_summary.hpp"

namespace warplab::cli {
namespace {

using classroom::GradedLab;

std::vector<GradedLab> read_graded_labs(const Arguments& arguments) {
  std::vector<GradedLab> labs;
  std::set<std::string> names;
  for (const std::string& folder : arguments.all("DIR")) {
    const GradedLab& lab = labs.emplace_back(GradedLab{folder, graded_class(folder)});
    if (lab.result.lab.name.empty())
      throw Error(printable_line("Nobody in " + folder + " has a score. Grade it again."));
    if (names.insert(lab.result.lab.name).second) continue;
    throw Error(printable_line(warplab::format(
        "Two of these folders hold {}. Put all of a lab's students in one, with `grade --add`.", lab.result.lab.name)));
  }
  return labs;
}

struct FilledGradebook {
  std::string bytes;
  Entered entered;
};

FilledGradebook with_every_lab(const std::string& file, std::vector<GradedLab> labs, const report::Terminal& terminal) {
  FilledGradebook filled{.bytes = read_file(file, classroom::kLargestSheet + 1)};
  std::vector<std::string> names;
  names.reserve(labs.size());
  for (const GradedLab& lab : labs) names.push_back(lab.result.lab.name);
  std::set<std::string> columns;
  for (GradedLab& lab : labs) {
    std::optional<classroom::Gradebook> book;
    try {
      book = open_gradebook(file, filled.bytes, lab.result.lab, lab.result.column, names);
    } catch (const Error& error) {
      // A class remembers the column that it was last given.
      throw Error(
          replace_all(error.what(), "give --column one of", "run `regrade --apply` on that lab with --column one of"));
    }
    if (book->platform() == classroom::Platform::moodle) {
      throw Error("A Moodle worksheet is for one assignment. Give each to `grade` or `regrade`.");
    }
    if (!columns.insert(book->column_title()).second) {
      throw Error(
          printable_line("Two labs would go into the column \"" + book->column_title() + "\". Nothing was changed."));
    }
    const Entered entered = enter_scores(*book, lab.result, terminal);
    filled = {book->bytes(), {filled.entered.summary + entered.summary, filled.entered.all && entered.all}};
  }
  return filled;
}

int term(const Arguments& arguments) {
  const fs::path out = arguments.text("--out");
  if (out.empty()) throw Error("--out must name a folder.");
  const std::vector<GradedLab> labs = read_graded_labs(arguments);
  const classroom::Term joined = classroom::join_labs(labs);
  const report::Terminal terminal = report::Terminal::of(1);
  FilledGradebook filled;
  if (arguments.has("--gradebook")) filled = with_every_lab(arguments.text("--gradebook"), labs, terminal);

  make_private_folder(out);
  std::vector<std::string> written{"term.csv", "term.html"}, problems = joined.doubts;
  write_file(out / "term.csv", classroom::term_csv(joined));
  write_file(out / "term.html", classroom::term_page(joined, out));
  if (arguments.has("--gradebook")) write_file(out / written.emplace_back("term-gradebook.csv"), filled.bytes);
  for (const GradedLab& lab : labs) {
    const size_t errors = lab.result.count(classroom::Status::error);
    if (errors > 0)
      problems.push_back(
          warplab::format("{} has {}, left without a score", lab.result.lab.name, counted(errors, "error")));
  }
  terminal.print(terminal.wrap(warplab::format("{} in {}, worth {} points", counted(joined.rows.size(), "student"),
                                               counted(labs.size(), "lab"), joined.max_total())) +
                 filled.entered.summary + notices(problems, report::Tone::bad, terminal) +
                 terminal.wrap(warplab::format("Wrote {} in {}", listed(written), printable_line(out.string()))));
  return problems.empty() && filled.entered.all ? kSuccess : kFailure;
}

}  // namespace

Command term_command() {
  return {.name = "term",
          .summary = "Put several graded labs into one table and one page",
          .options = {{.name = "DIR",
                       .help = "The folders that `grade` wrote, one for each lab",
                       .takes = Takes::folder,
                       .required = true,
                       .repeats = true},
                      {.name = "--out",
                       .help = "The folder for term.csv and term.html",
                       .takes = Takes::folder,
                       .fallback = "."},
                      {.name = "--gradebook",
                       .help = "A gradebook, to fill in every lab's column of a copy",
                       .takes = Takes::file}},
          .run = term,
          .footer =
              "It grades nothing: the scores are those that each folder holds.\n"
              "Exits 0, or 1 if someone needs your attention."};
}

}  // namespace warplab::cli
