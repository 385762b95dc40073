#include "grader/cli/classroom/grade_finish.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/classroom/reports/class_files.hpp"
#include "grader/classroom/results/class_store.hpp"
#include "grader/classroom/rules/marks.hpp"
#include "grader/cli/classroom/grade_summary.hpp"

namespace warplab::cli {
namespace {

using classroom::ClassResult;
using classroom::Entry;
using classroom::Platform;

template <class Test>
std::vector<std::string> labels_where(const ClassResult& result, Test test) {
  std::vector<std::string> labels;
  for (const Entry& entry : result.entries) {
    if (test(entry)) labels.push_back(entry.student.label);
  }
  return labels;
}

/// Canvas vouches for the work in its own download by not marking it late.
bool is_untimed(const Entry& entry) {
  const bool vouched = entry.student.platform == Platform::canvas && !entry.student.return_prefix.empty();
  const bool overridden = !entry.mark.adjustments.empty() && entry.mark.adjustments.back().kind == "override";
  return !overridden && entry.verdict && entry.mark.handed_in.empty() && !entry.mark.due.empty() && !entry.mark.late &&
         !vouched;
}

void warn_of_what_was_assumed(const ClassResult& result, GradeSetup& setup) {
  const auto untimed = labels_where(result, is_untimed);
  if (setup.rules.late && !untimed.empty()) {
    setup.warnings.push_back(
        warplab::format("Taken as on time, as nothing says when their work came: {}. handed-in.csv can say",
                        classroom::list_of(untimed)));
  }
  const std::string lab_hash = course::content_hash(result.lab);
  const auto stale = labels_where(result, [&](const Entry& e) { return e.verdict && e.verdict->lab_hash != lab_hash; });
  if (!stale.empty()) {
    setup.warnings.push_back(warplab::format(
        "The lab has changed since {} graded. `{} regrade` shows what that would move",
        counted(stale.size(), "student") + (stale.size() == 1 ? " was" : " were"), layout::command_name()));
  }
  const auto from_canvas = [](const Entry& e) {
    return e.student.platform == Platform::canvas && !e.student.return_prefix.empty();
  };
  const auto in_group = [](const Entry& e) { return !e.student.group.empty(); };
  if (labels_where(result, from_canvas).empty() || !labels_where(result, in_group).empty()) return;
  const auto absent = labels_where(result, [](const Entry& e) { return e.absent && !e.mark.score; });
  if (absent.empty()) return;
  setup.warnings.push_back(
      warplab::format("If this was group work, give --groups: Canvas's download names only one member "
                      "of each group. Left ungraded: {}",
                      join(absent, "; ")));
}

/// Returns the names of what it wrote.
std::vector<std::string> write_class(ClassResult& result, GradeSetup& setup, const fs::path& out) {
  classroom::name_feedback(result);
  // First, since all the rest can be made again from it.
  classroom::save_class(result, out);
  std::vector<std::string> written{"grades.csv", "class.html", "feedback/"};
  const bool returnable = classroom::write_feedback(result, out);
  if (returnable) written.emplace_back("feedback.zip");
  write_file(out / "class.html", classroom::class_page(result));
  if (setup.book) write_file(out / written.emplace_back("gradebook.csv"), setup.book->bytes());
  write_file(out / "grades.csv", classroom::grades_csv(result));

  for (const char* name : {"gradebook.csv", "feedback.zip"}) {
    if (std::find(written.begin(), written.end(), name) != written.end() || !fs::exists(out / name)) continue;
    setup.warnings.push_back(warplab::format("The {} there is from an earlier run, and was not updated", name));
  }
  if (returnable && setup.book && setup.book->platform() == Platform::moodle) {
    setup.warnings.emplace_back(
        "Upload gradebook.csv first, then feedback.zip. Moodle skips the rows of students whose feedback has changed "
        "since the worksheet was downloaded");
  }
  return written;
}

}  // namespace

void enrol(std::vector<Entry>& entries, const GradeSetup& setup) {
  if (setup.book) {
    std::erase_if(entries,
                  [&](const Entry& entry) { return entry.absent || setup.book->is_test_student(entry.student); });
  }
  std::vector<classroom::Student> students = classroom::students_of(entries);
  // The class may have been graded without a worksheet, when a group could not be told from a student.
  if (setup.book) setup.book->forget_doubtful_numbers(students);
  setup.identify(students);
  for (size_t i = 0; i < entries.size(); ++i) entries[i].student = students[i];
  if (setup.book) {
    for (classroom::Student& student : setup.book->absentees(students)) {
      student.notes = {"no files"};
      entries.push_back({.student = std::move(student), .absent = true});
    }
  }
  classroom::put_in_order(entries);
}

int finish_class(ClassResult result, const std::optional<ClassResult>& before, GradeSetup& setup,
                 const Examiner& examiner, const ClassFolder& folder, bool publish) {
  result.column = setup.rules.column;
  enrol(result.entries, setup);
  const classroom::Rulings rulings = classroom::find_rulings(result.entries, setup.decisions);
  // Without a gradebook, a student who has not handed in yet is not known, and that is no mistake.
  for (const std::string& line : rulings.unmatched) (setup.book ? setup.problems : setup.warnings).push_back(line);
  const size_t reused = examiner.run(result.entries);
  for (size_t i = 0; i < result.entries.size(); ++i) {
    Entry& entry = result.entries[i];
    entry.mark = classroom::mark_of(entry, result.lab.max_score(), setup.rules, rulings.by_entry[i]);
  }
  warn_of_what_was_assumed(result, setup);

  const report::Terminal terminal = report::Terminal::of(1);
  terminal.print(summary(result, examiner.on_gpu(), reused, terminal));
  const auto changes = before ? classroom::changes_between(*before, result) : std::vector<classroom::Change>{};
  std::vector<std::string> written;
  if (!changes.empty() || !publish) {
    terminal.print(changes_text(changes, terminal));
    write_file(folder.out() / written.emplace_back("changes.csv"), classroom::changes_csv(changes));
  }
  Entered entered;
  if (publish) {
    if (setup.book) entered = enter_scores(*setup.book, result, terminal);
    const std::vector<std::string> more = write_class(result, setup, folder.out());
    written.insert(written.end(), more.begin(), more.end());
  }
  terminal.print(
      entered.summary + notices(setup.problems, report::Tone::bad, terminal) +
      terminal.wrap(warplab::format("Wrote {} in {}", listed(written), printable_line(folder.out().string()))) +
      notices(setup.warnings, report::Tone::warning, terminal));
  if (!publish)
    terminal.print(terminal.wrap("No grade, feedback or gradebook was changed. To change them, add --apply."));
  return result.count(classroom::Status::error) == 0 && entered.all && setup.problems.empty() ? kSuccess : kFailure;
}

}  // namespace warplab::cli
