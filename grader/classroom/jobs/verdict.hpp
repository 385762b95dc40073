#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab::classroom {

/// The part of `check --json` that a class's reports and the autograders need. Small enough to keep one a student.
struct Verdict {
  struct Check {
    std::string id;
    std::string status;  ///< "pass", "fail" or "skipped".
    int points = 0, max_points = 0;
    std::string message;
    int line = 0;
    std::vector<std::string> diagnoses;  ///< Their titles: "Bank conflict".

    bool earned() const { return status == "pass" && points == max_points; }
  };

  int score = 0, max_score = 0;
  std::vector<Check> checks;
  std::string file, backend, seed, source_hash, lab_hash, ptx_hash, warplab_version, nvcc_version;

  /// The ids of the checks that failed.
  std::vector<std::string> failed() const;
};

/// Throws an Error if that is not a whole result.
Verdict parse_verdict(std::string_view json);

}  // namespace warplab::classroom
