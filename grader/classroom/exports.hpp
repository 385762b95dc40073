#pragma once

#include <string>
#include <vector>

#include "grader/classroom/bundle.hpp"
#include "grader/classroom/course_file.hpp"

namespace warplab::classroom {

struct ExportRequest {
  std::vector<course::Lab> labs;  ///< An autograder has one.
  CourseSettings settings;
  fs::path wheel;  ///< From wheel.hpp. Only a starter kit can do without.
  bool allow_unconfined = false;
  bool zipped = false;  ///< The bundle will itself be written as a zip.
  std::string image;    ///< PrairieLearn's container image.
};

/// Stubs, handouts and the labs' definitions, without solutions, hidden cases or the private seed.
Bundle starter_kit(const ExportRequest& request);

Bundle gradescope_bundle(const ExportRequest& request);
Bundle prairielearn_bundle(const ExportRequest& request);
Bundle autolab_bundle(const ExportRequest& request);

/// A starter kit with a workflow. Students can read all of it, so it holds no more than the kit does.
Bundle github_bundle(const ExportRequest& request);

/// A lab.toml with its list of hidden cases, and the comment above that, taken out.
std::string without_hidden_cases(const std::string& manifest);

}  // namespace warplab::classroom
