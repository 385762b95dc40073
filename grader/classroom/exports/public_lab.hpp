#pragma once

#include <string>

#include "grader/classroom/rules/course_file.hpp"

/// A lab.toml as students get it. It is edited as text, so that the author's comments stay.
namespace warplab::classroom {

/// With no hidden cases, and with the course's points and card, so that a student's own `check` gives what `grade`
/// will. Throws an Error if the file is laid out in a way that cannot be edited.
std::string public_manifest(const course::Lab& lab, const CourseSettings& settings);

/// With its list of hidden cases, and the comment above that, taken out.
std::string without_hidden_cases(const std::string& manifest);

/// With that check worth `points`. A built-in check that the file does not mention is added.
std::string with_points(const std::string& manifest, const std::string& check, int points);

}  // namespace warplab::classroom
