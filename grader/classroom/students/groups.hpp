#pragma once

#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/classroom/students/roster.hpp"

/// A download holds one submission for a whole group. Here it becomes each member's.
namespace warplab::classroom {

struct Group {
  std::string name;
  std::vector<Student> members;
};

/// A row for each member, with the columns `student` and `group`, or Canvas's own export of a group set.
std::vector<Group> read_groups(const fs::path& file);

/// By Student::group.
std::vector<Group> groups_among(const std::vector<Student>& students);

/// Gives each group's submission to all its members. A submission is a group's if it has the group's name or is a
/// member's. `known` is the class, as far as it is known, which says who the members are.
///
/// Returns what the instructor should look into. Throws an Error if a member could be two students, or is in two
/// groups.
std::vector<std::string> share_among_groups(std::vector<Student>& submissions, const std::vector<Group>& groups,
                                            const std::vector<Student>& known);

}  // namespace warplab::classroom
