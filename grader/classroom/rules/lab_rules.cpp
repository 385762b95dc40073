#include "grader/classroom/rules/lab_rules.hpp"

#include "common/error.hpp"

namespace warplab::classroom {
namespace {

double read_percentage(const std::optional<Toml>& value) {
  if (!value) return 0;
  if (value->real() < 0 || value->real() > 100) value->refuse("a percentage must be from 0 to 100.");
  return value->real();
}

}  // namespace

LatePolicy read_late_policy(const Toml& table) {
  table.allow_only({"percent", "percent_per_day", "of", "grace_minutes", "most_days"});
  LatePolicy policy{.percent = read_percentage(table.find("percent")),
                    .percent_per_day = read_percentage(table.find("percent_per_day"))};
  if (const auto of = table.find("of")) {
    policy.of_maximum = of->text() == "maximum";
    if (!policy.of_maximum && of->text() != "score") of->refuse(R"(`of` must be "score" or "maximum".)");
  }
  if (const auto grace = table.find("grace_minutes")) policy.grace_minutes = grace->integer(0, 365 * kMinutesInDay);
  if (const auto days = table.find("most_days")) policy.most_days = days->integer(0, 365);
  return policy;
}

LabRules read_lab_rules(const Toml& table, const std::optional<LatePolicy>& late, const fs::path& folder) {
  table.allow_only({"due", "late", "groups", "column"});
  LabRules rules{.late = late};
  if (const auto due = table.find("due")) {
    const std::string text = due->date_text();
    try {
      rules.due = parse_moment(text);
    } catch (const Error& error) {
      due->refuse(error.what());
    }
  }
  if (const auto own = table.find("late")) rules.late = read_late_policy(*own);
  if (const auto groups = table.find("groups")) rules.groups = folder / groups->text();
  if (const auto column = table.find("column")) rules.column = column->text();
  return rules;
}

}  // namespace warplab::classroom
