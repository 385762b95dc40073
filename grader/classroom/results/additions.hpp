#pragma once

#include <string>
#include <vector>

#include "grader/classroom/results/class_result.hpp"

/// Files that reach a class after its download.
namespace warplab::classroom {

/// A line for each file that does not count.
struct PassedOver {
  std::vector<std::string> unusable, outdated;
};

/// For `grade --add`: each of `incoming` joins the class, or takes the place of that student's file. A student keeps
/// the file that they had if the new one cannot be graded, or if a download only repeats one that was replaced.
///
/// Throws an Error, having changed nothing that is stored, if a submission could be either of two students'.
PassedOver add_to_class(std::vector<Entry>& entries, std::vector<Entry> incoming);

/// For a download that is graded again: what was added stays, unless the download now has a file that it did not have.
PassedOver keep_additions(std::vector<Entry>& entries, const std::vector<Entry>& before);

}  // namespace warplab::classroom
