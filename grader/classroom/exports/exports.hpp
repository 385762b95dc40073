#pragma once

#include <string>
#include <vector>

#include "grader/classroom/exports/bundle.hpp"
#include "grader/classroom/rules/course_file.hpp"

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

/// A template repository, and the teacher's autograder.py. Both are public, so they hold no more than the kit does.
Bundle classroom50_bundle(const ExportRequest& request);

}  // namespace warplab::classroom
