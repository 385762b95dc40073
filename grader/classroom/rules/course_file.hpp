#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/classroom/rules/lab_rules.hpp"
#include "grader/course/lab.hpp"

namespace warplab::classroom {

/// course.toml: an instructor's private settings. Empty means not set.
struct CourseSettings {
  fs::path file;
  std::string seed;
  std::string backend;
  std::string device;
  std::map<std::string, std::map<std::string, int>> points;  ///< By lab, then by check.
  std::optional<LatePolicy> late;
  std::map<std::string, LabRules> labs;

  LabRules rules_for(const std::string& lab) const {
    return labs.contains(lab) ? labs.at(lab) : LabRules{.late = late};
  }

  /// The lab's overrides, each as "CHECK=POINTS".
  std::vector<std::string> points_for(const std::string& lab) const;
  /// Throws an Error if the file names a check that the lab lacks.
  course::Lab apply_to(course::Lab lab) const;
};

/// Throws an Error with the line of whatever is wrong. `labs` are the names that [points] and [labs] may use.
CourseSettings read_course_file(const fs::path& file, const std::vector<std::string>& labs);

/// A course file that has what an autograder needs of these settings, for one lab.
std::string course_file_text(const CourseSettings& settings, const std::string& lab);

/// CourseSettings::device for a card's id, or for its file's path from `folder`. Throws Error if it is no card.
std::string card_setting(const std::string& choice, const fs::path& folder);

}  // namespace warplab::classroom
