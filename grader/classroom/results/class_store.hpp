#pragma once

#include <optional>

#include "common/files.hpp"
#include "grader/classroom/results/class_result.hpp"

/// A graded class, kept in its folder as work/class.json: who is in it, which job is whose, and their marks.
namespace warplab::classroom {

fs::path record_in(const fs::path& out);

void save_class(const ClassResult& result, const fs::path& out);

/// With each entry's verdict. Nothing if no run has finished there. Throws an Error if the record is damaged or from a
/// later warplab.
std::optional<ClassResult> load_class(const fs::path& out);

/// For load_class: a class of release 1 has no record, so this works it out from grades.csv and the feedback.
ClassResult class_from_reports(const fs::path& out);

}  // namespace warplab::classroom
