#pragma once

#include <set>
#include <string>

#include "grader/classroom/results/class_result.hpp"
#include "grader/report/template.hpp"

namespace warplab::classroom {

/// Sets Entry::feedback for everyone who has a score.
void name_feedback(ClassResult& result);

/// Writes each such student's JSON and page into `out`/feedback, with any adjustments to their score. Removes the
/// feedback that an earlier run wrote for anyone who now has none. Where the platform takes files back, also packs the
/// pages into `out`/feedback.zip under the names that it wants; returns whether it did.
bool write_feedback(const ClassResult& result, const fs::path& out);

std::string grades_csv(const ClassResult& result);

/// Scores, pass rates, the commonest diagnoses and submissions with the same PTX, as one web page.
std::string class_page(const ClassResult& result);

// What the class's page shares with the term's.

inline constexpr size_t kLongestRanking = 12;

/// Three cells of a table: the part, its percentage and a bar.
report::Html share_cells(size_t part, size_t whole);

/// The diagnoses of a failed check, each once. A failure that has none still gets a name.
std::set<std::string> mistakes_in(const Verdict::Check& check);

}  // namespace warplab::classroom
