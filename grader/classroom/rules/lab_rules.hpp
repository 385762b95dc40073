#pragma once

#include <optional>
#include <string>

#include "common/files.hpp"
#include "common/toml_table.hpp"
#include "grader/classroom/tables/moment.hpp"

namespace warplab::classroom {

/// What late work costs. Part of a day counts as a day.
struct LatePolicy {
  double percent = 0;  ///< Once, however late.
  double percent_per_day = 0;
  bool of_maximum = false;  ///< The percentages are of the lab's points, not of the score.
  int64_t grace_minutes = 0;
  std::optional<int64_t> most_days;  ///< Any later gets nothing.
};

/// A table [labs.NAME] of the course file.
struct LabRules {
  std::optional<Moment> due;
  std::optional<LatePolicy> late;
  fs::path groups;
  std::string column;
};

LatePolicy read_late_policy(const Toml& table);

/// `late` is the course's policy, for a lab that has none of its own. Paths start from `folder`.
LabRules read_lab_rules(const Toml& table, const std::optional<LatePolicy>& late, const fs::path& folder);

}  // namespace warplab::classroom
