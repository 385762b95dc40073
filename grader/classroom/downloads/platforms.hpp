#pragma once

#include <vector>

#include "grader/classroom/students/roster.hpp"

/// One reader for each way of naming a class's files.
namespace warplab::classroom {

struct Claim {
  std::vector<Student> students;
  std::vector<Upload> rest;  ///< Files whose names do not fit.
};

/// `name[_LATE]_user_attachment_file`, or `[LATE_]anon_id_attachment_file`.
Claim claim_canvas(const std::vector<Upload>& files);

/// `Full Name_participant_assignsubmission_file`, as a folder or a prefix. Group work has the group's name and number,
/// or for the default group no number.
Claim claim_moodle(const std::vector<Upload>& files);

/// `Assignment_username_attempt_YYYY-MM-DD-HH-MM-SS_file`, with a receipt that ends in `.txt` instead of `_file`.
Claim claim_blackboard(const std::vector<Upload>& files);

/// `user-assignment - Full Name - Oct 5, 2026 1158 PM`, as a folder or a prefix, once for each attempt.
Claim claim_brightspace(const std::vector<Upload>& files);

/// `submission_ID/file`, with the names in `submission_metadata.yml`.
Claim claim_gradescope(const std::vector<Upload>& files);

/// A file, an archive or a folder for each student, named after them.
Claim claim_plain(const std::vector<Upload>& files);

}  // namespace warplab::classroom
