#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/classroom/students/roster.hpp"
#include "grader/classroom/tables/moment.hpp"
#include "grader/course/lab.hpp"

/// What an instructor has decided about single students, in CSV files beside the course file.
namespace warplab::classroom {

/// Whom a row is about.
struct Subject {
  std::string place;  ///< "FILE:LINE".
  std::string student;
  bool every_lab = false;
};

/// Exactly one of `due`, `days` and `waived`.
struct Extension {
  Subject subject;
  std::optional<Moment> due;
  std::optional<double> days;
  bool waived = false;  ///< There is no deadline for this student.
  std::string reason;
};

struct Override {
  Subject subject;
  double score = 0;
  std::string reason;
};

/// When work came, where the download does not say or says wrongly.
struct HandIn {
  Subject subject;
  Moment time;
};

/// Which line of the gradebook is this student's.
struct Identity {
  Subject subject;
  std::string login;
};

/// The rows that bear on one lab.
struct Decisions {
  std::vector<std::string> files;  ///< The names of those that were there.
  std::vector<Extension> extensions;
  std::vector<Override> overrides;
  std::vector<HandIn> hand_ins;
  std::vector<Identity> identities;
};

/// Throws an Error with the line of whatever is wrong. `labs` are the names that the rows may use.
Decisions read_decisions(const fs::path& folder, const course::Lab& lab, const std::vector<std::string>& labs);

/// Sets Student::known_as for those whom matches.csv names. Throws an Error if a row could be about two of them.
void apply_identities(const Decisions& decisions, std::vector<Student>& students);

}  // namespace warplab::classroom
