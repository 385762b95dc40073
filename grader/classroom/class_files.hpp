#pragma once

#include <string>

#include "grader/classroom/class_result.hpp"

namespace warplab::classroom {

/// Copies each graded student's JSON and page into `out`/feedback and sets Entry::feedback. Removes the feedback that
/// an earlier run wrote for anyone who now has none. For Canvas and Moodle, also packs the pages into
/// `out`/feedback.zip under the names that those take back; returns whether it did.
bool write_feedback(ClassResult& result, const fs::path& out);

std::string grades_csv(const ClassResult& result);

/// Scores, pass rates, the commonest diagnoses and submissions with the same PTX, as one web page.
std::string class_page(const ClassResult& result);

}  // namespace warplab::classroom
