#include "grader/cli/classroom/intake.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/archive.hpp"
#include "grader/classroom/students/directory.hpp"
#include "grader/classroom/students/groups.hpp"

namespace warplab::cli {
namespace {

using classroom::Platform;
using classroom::Roster;
using classroom::Student;

Roster open_download(const Arguments& arguments, const course::Lab& lab, const fs::path& scratch) {
  const fs::path source = arguments.text("SUBMISSIONS");
  const std::string shown = printable_line(source.string());
  const bool is_folder = fs::is_directory(source);
  const bool is_source = !is_folder && classroom::kind_of(source.string()) == classroom::FileKind::cuda;
  if (is_source && !arguments.has("--add")) {
    throw Error(
        warplab::format("{} is one file, not a class. For that: warplab check {} {}\nTo put it into a graded "
                        "class, give --add.",
                        shown, lab.name, shell_quoted(shown)));
  }
  classroom::Listing listing;
  if (is_folder) {
    listing.files = classroom::list_folder(source, arguments.text("--out"));
  } else if (is_source || arguments.has("--student")) {
    listing.files = {classroom::single_file(source)};
  } else {
    classroom::Allowance allowance = classroom::kClassAllowance;
    listing = classroom::unpack(source, scratch, allowance);
  }
  // Some students would be lost without a word if we went on with the part that could be read.
  if (!listing.problem.empty()) throw Error(warplab::format("{} {}. Nothing was graded.", shown, listing.problem));
  if (arguments.has("--student")) {
    Student student = classroom::typed_student(arguments.text("--student"));
    student.files = std::move(listing.files);
    return {.students = {student}};
  }
  Roster roster = classroom::make_roster(std::move(listing.files), !is_folder, lab.source().filename().string());
  if (roster.students.empty()) throw Error(warplab::format("There are no submissions in {}.", shown));
  const auto is_nameless = [&](const Student& student) { return student.name == lab.name; };
  if (arguments.has("--add") && std::any_of(roster.students.begin(), roster.students.end(), is_nameless)) {
    throw Error(
        warplab::format("The name of {} does not say whose it is. Give --student.", lab.source().filename().string()));
  }
  return roster;
}

std::vector<classroom::Group> groups_for(const Roster& roster, const GradeSetup& setup,
                                         const std::vector<Student>& kept) {
  if (!setup.rules.groups.empty()) return classroom::read_groups(setup.rules.groups);
  // Its export names every member.
  if (roster.platform == Platform::gradescope) return {};
  const auto is_group = [](const Student& student) { return student.is_group; };
  if (setup.book && std::any_of(roster.students.begin(), roster.students.end(), is_group)) {
    return setup.book->groups(roster.students);
  }
  return classroom::groups_among(kept);
}

}  // namespace

Roster take_in(const Arguments& arguments, GradeSetup& setup, const std::vector<Student>& kept,
               const fs::path& scratch) {
  Roster roster = open_download(arguments, setup.lab, scratch);
  std::vector<Student>& students = roster.students;
  const auto is_test_student = [&](const Student& student) {
    return setup.book ? setup.book->is_test_student(student)
                      : student.platform == Platform::canvas && classroom::is_test_student_name(student.name);
  };
  if (std::erase_if(students, is_test_student) > 0) setup.warnings.emplace_back("Canvas's Test Student was left out");
  if (setup.book) setup.book->forget_doubtful_numbers(students);
  setup.identify(students);
  for (Student& student : students) {
    if (arguments.has("--handed-in")) student.handed_in = classroom::parse_moment(arguments.text("--handed-in"));
  }
  const std::vector<std::string> problems = classroom::share_among_groups(students, groups_for(roster, setup, kept),
                                                                          setup.book ? setup.book->students() : kept);
  setup.problems.insert(setup.problems.end(), problems.begin(), problems.end());
  return roster;
}

std::vector<std::string> read_picks(const Arguments& arguments, const std::vector<Student>& students) {
  const classroom::Directory directory(students);
  std::vector<std::string> picks(students.size()), labels;
  labels.reserve(students.size());
  for (const Student& student : students) labels.push_back(student.label.empty() ? student.name : student.label);
  for (const std::string& pick : arguments.all("--pick")) {
    std::vector<size_t> found;
    // Either side may have an equals sign of its own.
    size_t equals = 0;
    while (found.size() != 1 && (equals = pick.find('=', equals + 1)) != std::string::npos) {
      found = directory.find(classroom::typed_student(pick.substr(0, equals)));
    }
    if (found.size() != 1 || pick.ends_with('=')) {
      throw Error(warplab::format("--pick takes STUDENT=FILE, with the student as grades.csv has them, not '{}'.{}",
                                  printable_line(pick), did_you_mean(split(pick, '=').front(), labels)));
    }
    const std::string& group = students[found[0]].group;
    for (size_t i = 0; i < students.size(); ++i) {
      if (i == found[0] || (!group.empty() && students[i].group == group)) picks[i] = pick.substr(equals + 1);
    }
  }
  return picks;
}

}  // namespace warplab::cli
