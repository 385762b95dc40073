#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/classroom/downloads/upload.hpp"
#include "grader/classroom/tables/moment.hpp"

namespace warplab::classroom {

/// Whose way of naming files a download follows.
enum class Platform : uint8_t { plain, canvas, moodle, blackboard, gradescope, brightspace };

std::string_view name_of(Platform platform);

struct Student {
  std::string label;  ///< What the `student` column says. No two in a roster are alike.
  std::string name;
  std::string id;  ///< The platform's: a user's number, Moodle's participant, Blackboard's username, Gradescope's SID.
  std::string email;
  Platform platform = Platform::plain;

  std::vector<std::string> aliases;  ///< Logins, student numbers and addresses, from a gradebook.
  std::string listed_name;           ///< The gradebook's name for them.
  std::string known_as;              ///< The instructor's answer to which line of the gradebook is theirs.
  std::string group;
  bool is_group = false;  ///< Not a student after all, but a group whose members are not known.

  bool late = false;  ///< As the platform marks it.
  std::optional<Moment> handed_in;
  std::vector<Upload> files;  ///< With the platform's prefixes taken off their names.
  std::vector<std::string> notes;
  std::string return_prefix;  ///< How a file's name must start for the platform to hand it back to this student.
};

/// What tells a student from a namesake: an ID, an address or a login. May be empty.
std::string detail_of(const Student& student);

struct Roster {
  Platform platform = Platform::plain;
  std::vector<Student> students;       ///< Sorted by label.
  std::vector<std::string> unclaimed;  ///< Files that are nobody's work, such as a README.
};

/// Works out who is who. An archive, unlike a folder, is often `wrapped` in one more folder; `lab_file` helps to tell
/// that from a class of one.
Roster make_roster(std::vector<Upload> files, bool wrapped, std::string_view lab_file);

/// Gives each student a label of their own.
void assign_labels(const std::vector<Student*>& students);

/// The order of every list of students.
bool by_label(const Student& a, const Student& b);

}  // namespace warplab::classroom
