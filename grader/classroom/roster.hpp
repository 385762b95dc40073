#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "grader/classroom/upload.hpp"

namespace warplab::classroom {

/// Whose way of naming files a download follows.
enum class Platform : uint8_t { plain, canvas, moodle, blackboard, gradescope };

std::string_view name_of(Platform platform);

struct Student {
  std::string label;  ///< What the `student` column says. No two in a roster are alike.
  std::string name;
  std::string id;  ///< The platform's: Canvas's user, Moodle's participant, Blackboard's username, Gradescope's SID.
  std::string email;
  Platform platform = Platform::plain;
  bool late = false;
  std::vector<Upload> files;  ///< With the platform's prefixes taken off their names.
  std::vector<std::string> notes;
  std::string return_prefix;  ///< How a file's name must start for the platform to hand it back to this student.
};

struct Roster {
  Platform platform = Platform::plain;
  std::vector<Student> students;       ///< Sorted by label.
  std::vector<std::string> unclaimed;  ///< Files that are nobody's work, such as a README.
};

/// Works out who is who. An archive, unlike a folder, is often `wrapped` in one more folder; `lab_file` helps to tell
/// that from a class of one.
Roster make_roster(std::vector<Upload> files, bool wrapped, std::string_view lab_file);

/// Gives each student a label of their own, and sorts them by it.
void assign_labels(std::vector<Student>& students);

}  // namespace warplab::classroom
