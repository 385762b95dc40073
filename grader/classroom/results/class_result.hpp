#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/downloads/selection.hpp"
#include "grader/classroom/jobs/job.hpp"
#include "grader/classroom/students/roster.hpp"
#include "grader/course/lab.hpp"

namespace warplab::classroom {

/// One step from the score that the checks gave to the one that counts.
struct Adjustment {
  std::string kind;  ///< "extension", "late" or "override".
  std::string text;  ///< A sentence for the student.
  std::optional<double> before;
  double after = 0;

  bool operator==(const Adjustment&) const = default;
};

/// What the course's rules make of a result. Worked out afresh on every run.
struct Mark {
  std::optional<double> score;  ///< The one that goes into the gradebook.
  int max_score = 0;
  std::vector<Adjustment> adjustments;
  bool late = false;
  std::string handed_in, due;
  std::string question;  ///< What the instructor must say before a graded file can have a score.
};

/// One line of grades.csv.
struct Entry {
  Student student;
  Status status = Status::missing;  ///< Of what they handed in. An override or a question changes only outcome().
  bool our_fault = false;           ///< An error that is not down to what the student handed in.
  std::string path;                 ///< Of the file that was graded, among the student's.
  std::optional<Job> job;           ///< If there was something to grade.
  std::optional<Verdict> verdict;   ///< If the status is `graded`.
  std::string failure;              ///< Why a job left no verdict.
  bool absent = false;              ///< They are known only from the gradebook.
  /// If their file came by `grade --add`: what it took the place of, each as work_of() gives it.
  std::optional<std::vector<std::string>> replaced;

  Mark mark;
  std::vector<std::string> remarks;  ///< This run's, about the gradebook.
  std::string feedback;              ///< If there is a score: the name of its files in feedback/, less the extension.

  Status outcome() const;
  /// All that there is to say, for the `note` column.
  std::string note() const;
};

struct ClassResult {
  course::Lab lab;  ///< Of a stored class, only the name, the title and the checks' ids and points.
  std::vector<Entry> entries;
  std::vector<std::string> unclaimed;
  std::string column;  ///< The gradebook's, if the instructor has named one.

  size_t count(Status outcome) const;
};

std::vector<Student> students_of(const std::vector<Entry>& entries);

/// Gives each student a label of their own, and sorts by it.
void put_in_order(std::vector<Entry>& entries);

/// Equal for entries whose graded files have the same contents. Empty if there is no such file.
std::string work_of(const Entry& entry);

/// Finds the student's file and lays out its job. Whatever goes wrong is this student's error, not the class's.
Entry prepare_entry(Student student, const Wanted& wanted, const fs::path& store, const Marking& marking);

/// Lays the same files out again, for a lab or a course that may have changed.
void prepare_again(Entry& entry, const fs::path& store, const Marking& marking);

/// Reads what the entry's job left.
void collect(Entry& entry);

/// What students start from, even if the lab's own file has been worked on since.
std::string stub_of(const course::Lab& lab);

Wanted wanted_for(const course::Lab& lab);

}  // namespace warplab::classroom
