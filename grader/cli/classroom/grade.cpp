// The commands `grade` and `regrade`.

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/results/additions.hpp"
#include "grader/cli/classroom/commands.hpp"
#include "grader/cli/classroom/grade_finish.hpp"
#include "grader/cli/classroom/intake.hpp"
#include "grader/cli/options.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli {
namespace {

using classroom::ClassResult;
using classroom::Entry;

void check_grade_usage(const Arguments& arguments) {
  for (const char* name : {"--student", "--handed-in"}) {
    if (arguments.has(name) && !arguments.has("--add")) throw Error(warplab::format("{} goes with --add.", name));
  }
  if (arguments.has("--student") && trim(arguments.text("--student")).empty()) throw Error("--student is empty.");
  if (arguments.has("--drop-added") && arguments.has("--add")) throw Error("--drop-added does not go with --add.");
  const fs::path source = arguments.text("SUBMISSIONS"), out = arguments.text("--out");
  if (!fs::exists(source))
    throw Error(warplab::format("There is no folder or archive {}.", printable_line(source.string())));
  if (out.empty() || (fs::exists(out) && !fs::is_directory(out))) throw Error("--out must name a folder.");
  if (fs::exists(out) && fs::equivalent(source, out))
    throw Error("--out must not be the folder of submissions itself.");
}

void announce(const GradeSetup& setup, size_t students, const std::string& where) {
  std::vector<std::string> files = setup.decisions.files;
  if (!setup.rules.groups.empty()) files.insert(files.begin(), setup.rules.groups.string());
  files.insert(files.begin(), setup.settings.file.empty() ? "no course file" : setup.settings.file.string());
  const report::Terminal terminal = report::Terminal::of(1);
  terminal.print(terminal.wrap(printable_line(
      warplab::format("{}: {}{}, with {}", setup.lab.name, counted(students, "student"), where, listed(files)))));
}

/// Everyone else keeps their result, unless there was none to keep.
std::vector<Entry> with_additions(std::vector<Entry> entries, std::vector<Entry> incoming, GradeSetup& setup,
                                  const Examiner& examiner) {
  enrol(entries, setup);
  for (Entry& entry : entries) {
    if (!entry.verdict) examiner.prepare_again(entry);
  }
  const size_t known = entries.size();
  const classroom::PassedOver passed = classroom::add_to_class(entries, std::move(incoming));
  setup.problems.insert(setup.problems.end(), passed.unusable.begin(), passed.unusable.end());
  setup.warnings.insert(setup.warnings.end(), passed.outdated.begin(), passed.outdated.end());
  std::vector<std::string> newcomers;
  for (size_t i = known; i < entries.size(); ++i) newcomers.push_back(entries[i].student.name);
  if (!newcomers.empty()) setup.warnings.push_back("New to the class: " + classroom::list_of(newcomers));
  return entries;
}

void keep_what_was_added(std::vector<Entry>& entries, const ClassResult& before, GradeSetup& setup,
                         const Examiner& examiner) {
  for (const std::string& line : classroom::keep_additions(entries, before.entries).outdated)
    setup.warnings.push_back(line);
  std::vector<std::string> kept;
  for (Entry& entry : entries) {
    if (!entry.replaced) continue;
    examiner.prepare_again(entry);
    kept.push_back(entry.student.label.empty() ? entry.student.name : entry.student.label);
  }
  if (kept.empty()) return;
  setup.warnings.push_back("Kept the files that --add brought for " + classroom::list_of(kept) +
                           ". --drop-added forgets them");
}

int grade(const Arguments& arguments) {
  const course::Catalog catalog(arguments.text("--labs"));
  const course::Lab lab = catalog.find(arguments.text("LAB"));
  check_grade_usage(arguments);
  const bool adding = arguments.has("--add");
  ClassFolder folder(arguments.text("--out"));
  std::optional<ClassResult> before = adding ? folder.stored_class(lab.name) : folder.stored_class_if_any();
  const std::string other_lab = before && before->lab.name != lab.name ? before->lab.name : "";
  if (!other_lab.empty()) before.reset();
  GradeSetup setup = read_setup(arguments, catalog, lab, folder.out(), before && adding ? before->column : "");
  if (!other_lab.empty())
    setup.warnings.push_back("The results of " + other_lab + " that were there have been replaced");

  const ScratchDirectory scratch;
  const std::vector<Entry> kept = before && adding ? before->entries : std::vector<Entry>{};
  classroom::Roster roster = take_in(arguments, setup, classroom::students_of(kept), scratch.path());
  const bool plain = roster.platform == classroom::Platform::plain;
  announce(setup, roster.students.size(),
           (plain ? "" : warplab::format(" in a {} download", name_of(roster.platform))) + (adding ? " to add" : ""));

  folder.open();
  const Examiner examiner(arguments, setup, folder.work());
  ClassResult result{.lab = setup.lab, .unclaimed = roster.unclaimed};
  result.entries = examiner.prepare(std::move(roster));
  if (before && adding) {
    result.entries = with_additions(kept, std::move(result.entries), setup, examiner);
  } else if (before && !arguments.has("--drop-added")) {
    keep_what_was_added(result.entries, *before, setup, examiner);
  }
  return finish_class(std::move(result), before, setup, examiner, folder, true);
}

int regrade(const Arguments& arguments) {
  const course::Catalog catalog(arguments.text("--labs"));
  const course::Lab lab = catalog.find(arguments.text("LAB"));
  const ClassFolder folder(arguments.text("DIR"));
  const ClassResult before = folder.stored_class(lab.name);
  GradeSetup setup = read_setup(arguments, catalog, lab, folder.out(), before.column);
  setup.rules.groups.clear();  // Each member has the group's file already.
  announce(setup, before.entries.size(), " to grade again");

  const Examiner examiner(arguments, setup, folder.work());
  ClassResult result{.lab = setup.lab, .entries = before.entries, .unclaimed = before.unclaimed};
  for (Entry& entry : result.entries) examiner.prepare_again(entry);
  return finish_class(std::move(result), before, setup, examiner, folder, arguments.has("--apply"));
}

std::vector<Option> with_grading_options(std::vector<Option> own) {
  for (Option& option : grading_options()) own.push_back(std::move(option));
  return own;
}

}  // namespace

Command grade_command() {
  return {
      .name = "grade",
      .summary = "Grade a class from a folder or an archive",
      .options = with_grading_options(
          {lab_argument(),
           {.name = "SUBMISSIONS",
            .help = "A folder of files or folders, or a download from Canvas, Moodle, Brightspace, Blackboard or "
                    "Gradescope",
            .takes = Takes::file,
            .required = true},
           {.name = "--out", .help = "The folder for grades and feedback", .takes = Takes::folder, .required = true},
           {.name = "--groups", .help = "A CSV file with the columns student and group", .takes = Takes::file},
           {.name = "--pick", .help = "STUDENT=FILE: the file that counts, where that is not clear", .repeats = true},
           {.name = "--add",
            .help = "Add these submissions to the class in --out, and keep the rest",
            .takes = Takes::nothing},
           {.name = "--student", .help = "With --add: all of SUBMISSIONS is this student's"},
           {.name = "--handed-in", .help = "With --add: when the work came, as 2026-10-05 23:59"},
           {.name = "--drop-added", .help = "Forget the files that --add brought", .takes = Takes::nothing}}),
      .run = grade,
      .footer =
          "Run it again to resume: only what is new or changed is graded.\n"
          "Exits 0 if everyone is graded or missing, 1 if someone needs your attention,\nand 2 if it could not grade."};
}

Command regrade_command() {
  return {
      .name = "regrade",
      .summary = "Show whose score a changed lab or rule would move",
      .options = with_grading_options(
          {lab_argument(),
           {.name = "DIR", .help = "The folder that `grade` wrote", .takes = Takes::folder, .required = true},
           {.name = "--apply", .help = "Also write the new grades, feedback and gradebook", .takes = Takes::nothing}}),
      .run = regrade,
      .footer = "It needs no download, as DIR has every file that was graded. It exits as `grade` does."};
}

}  // namespace warplab::cli
