#pragma once

#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/classroom/results/class_result.hpp"

/// Several graded labs, side by side.
namespace warplab::classroom {

struct GradedLab {
  fs::path folder;
  ClassResult result;
};

/// It points into the labs that it was made from.
struct Term {
  struct Row {
    Student student;
    std::vector<const Entry*> entries;  ///< One for each lab. Null where that lab's class does not have the student.

    double total() const;
  };

  const std::vector<GradedLab>& labs;
  std::vector<Row> rows;
  std::vector<std::string> doubts;  ///< Students who could be either of two, and so have a row to themselves.

  int max_total() const;
};

/// Works out who is the same student from lab to lab.
Term join_labs(const std::vector<GradedLab>& labs);

std::string term_csv(const Term& term);

/// Its links to the feedback start from `out`, where it will lie.
std::string term_page(const Term& term, const fs::path& out);

}  // namespace warplab::classroom
