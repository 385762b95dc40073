#pragma once

#include <string>
#include <vector>

#include "grader/classroom/results/class_result.hpp"
#include "grader/classroom/rules/decisions.hpp"
#include "grader/classroom/rules/lab_rules.hpp"

/// From the score that the checks gave to the score that counts.
namespace warplab::classroom {

/// The rows that are about one student.
struct Ruling {
  const Extension* extension = nullptr;
  const Override* override_score = nullptr;
  const HandIn* hand_in = nullptr;
};

struct Rulings {
  std::vector<Ruling> by_entry;
  std::vector<std::string> unmatched;  ///< A message for each row that is about nobody in the class.
};

/// A row may name a student or a group. A time of handing in holds for the student's whole group, whose work it is.
/// Throws an Error if a row could be about two students, or if two rows of a file are about one.
Rulings find_rulings(const std::vector<Entry>& entries, const Decisions& decisions);

/// An override has the last word. Where the cost of lateness depends on a time that is not known, there is a question
/// and no score.
Mark mark_of(const Entry& entry, int max_score, const LabRules& rules, const Ruling& ruling);

}  // namespace warplab::classroom
