// class_from_reports: opens a class that release 1 graded.

#include <algorithm>
#include <map>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/archive.hpp"
#include "grader/classroom/downloads/platforms.hpp"
#include "grader/classroom/results/class_store.hpp"
#include "grader/classroom/students/names.hpp"
#include "grader/classroom/tables/typed_table.hpp"

namespace warplab::classroom {
namespace {

/// Without the apostrophes that kept a spreadsheet from taking it for a formula.
std::string as_it_was(std::string cell) {
  cell.insert(0, ",");
  for (const char* before : {",", ";", ", ", "; "}) {
    for (const char* sign : {"=", "+", "-", "@", "＝", "＋", "－", "＠"}) {
      cell = replace_all(cell, warplab::format("{}'{}", before, sign), warplab::format("{}{}", before, sign));
    }
  }
  return cell.substr(1);
}

/// A student's feedback is a copy of their job's result, and no two results have the same timings.
std::map<std::string, fs::path> jobs_by_result(const fs::path& out) {
  std::map<std::string, fs::path> jobs;
  std::error_code absent;
  for (const fs::path& folder : fs::directory_iterator(fs::absolute(out / "work" / "jobs"), absent)) {
    if (const auto result = read_file_if_present(folder / "result.json")) jobs[sha256(*result)] = folder;
  }
  return jobs;
}

/// The students whom feedback.zip is addressed to, by ID. Its names are all that says Canvas or Moodle.
std::map<std::string, Student> addressees(const fs::path& out) {
  std::map<std::string, Student> students;
  if (!present(out / "feedback.zip")) return students;
  const ScratchDirectory scratch;
  Allowance allowance = kClassAllowance;
  const Listing listing = unpack(out / "feedback.zip", scratch.path(), allowance);
  Claim claim = claim_moodle(listing.files);
  if (claim.students.empty()) claim = claim_canvas(listing.files);
  for (const Student& student : claim.students) students[student.id.empty() ? student.name : student.id] = student;
  return students;
}

Student student_in(const TypedRow& row, const std::map<std::string, Student>& addressed) {
  Student student{.label = as_it_was(row["student"]),
                  .name = as_it_was(row["name"]),
                  .id = as_it_was(row["id"]),
                  .email = as_it_was(row["email"]),
                  .late = row["late"] == "late"};
  if (const auto found = addressed.find(student.id.empty() ? student.name : student.id); found != addressed.end()) {
    student.platform = found->second.platform;
    student.return_prefix = found->second.return_prefix;
  } else if (!addressed.empty() && !student.id.empty()) {
    student.platform = addressed.begin()->second.platform;
  } else if (!student.id.empty() || !student.email.empty()) {
    student.platform = student.label == student.id ? Platform::blackboard : Platform::gradescope;
  }
  for (const std::string& note : split(replace_all(as_it_was(row["note"]), "; ", "\n"), '\n')) {
    if (!note.empty() && !contains(note, "the gradebook")) student.notes.push_back(note);
  }
  return student;
}

}  // namespace

ClassResult class_from_reports(const fs::path& out) {
  const std::vector<TypedRow> rows = read_table(out / "grades.csv", {{{"student"}},
                                                                     {{"status"}},
                                                                     {{"max_score"}},
                                                                     {{"name"}},
                                                                     {{"id"}},
                                                                     {{"email"}},
                                                                     {{"late"}},
                                                                     {{"file"}},
                                                                     {{"note"}},
                                                                     {{"lab"}}});
  const std::map<std::string, fs::path> jobs = jobs_by_result(out);
  const std::map<std::string, Student> addressed = addressees(out);
  ClassResult result;
  std::set<std::string> taken;
  for (const TypedRow& row : rows) {
    Entry& entry =
        result.entries.emplace_back(Entry{.student = student_in(row, addressed),
                                          .status = row["status"] == "missing" ? Status::missing : Status::error,
                                          .path = as_it_was(row["file"]),
                                          .absent = row["note"] == "no files"});
    entry.mark = {.max_score = static_cast<int>(row.number("max_score", 1e9)), .late = entry.student.late};
    if (row["status"] != "graded") continue;
    entry.feedback = fresh_file_name(entry.student.label, taken);
    const std::string feedback = read_file_if_present(out / "feedback" / (entry.feedback + ".json")).value_or("");
    const auto job = jobs.find(sha256(feedback));
    if (job == jobs.end()) {
      row.refuse(warplab::format("the result of {} is no longer in this folder. Grade the download again.",
                                 entry.student.label));
    }
    const Verdict verdict = parse_verdict(feedback);
    entry.job = Job{.folder = job->second, .file = file_name(verdict.file)};
    collect(entry);
    entry.mark.score = verdict.score;
    if (!result.lab.name.empty()) continue;
    result.lab.name = result.lab.title = row["lab"];
    for (const Verdict::Check& check : verdict.checks) {
      result.lab.checks.push_back({.id = check.id, .points = check.max_points});
    }
  }
  return result;
}

}  // namespace warplab::classroom
