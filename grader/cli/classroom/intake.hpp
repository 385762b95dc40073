#pragma once

#include <string>
#include <vector>

#include "grader/classroom/students/roster.hpp"
#include "grader/cli/classroom/grade_setup.hpp"

/// From `grade`'s SUBMISSIONS to students with files.
namespace warplab::cli {

/// Opens the download, drops Canvas's Test Student, and gives group work to each member. `kept` is the class that
/// --add adds to. Files from an archive lie in `scratch`.
classroom::Roster take_in(const Arguments& arguments, GradeSetup& setup, const std::vector<classroom::Student>& kept,
                          const fs::path& scratch);

/// The file that --pick names for each student, or nothing. One member's pick holds for their group.
std::vector<std::string> read_picks(const Arguments& arguments, const std::vector<classroom::Student>& students);

}  // namespace warplab::cli
