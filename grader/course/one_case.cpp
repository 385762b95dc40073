#include "grader/course/one_case.hpp"

#include <algorithm>
#include <charconv>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/course/demands.hpp"

namespace warplab::course {
namespace {

std::vector<Parameter> read_row(const Lab& lab, std::string_view row) {
  const CaseSpec& example = lab.cases.front();
  std::vector<Parameter> parameters = example.parameters;
  const std::vector<std::string> names = names_of(parameters);
  const std::string refusal =
      warplab::format("--case takes {} for {}, as in --case {}, and not '{}'.",
                      names.size() == 1 ? "one whole number, with no commas," : "a whole number each", listed(names),
                      row_of(example), printable_line(shortened(row, 80)));

  row = trim(row);
  if (row.starts_with('[') && row.ends_with(']')) row = row.substr(1, row.size() - 2);
  const std::vector<std::string> fields = split(row, ',');
  if (fields.size() != parameters.size()) throw Error(refusal);
  std::vector<bool> given(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::vector<std::string> sides = split(fields[i], '=');
    const size_t place = sides.size() == 2 ? std::find(names.begin(), names.end(), trim(sides[0])) - names.begin() : i;
    if (sides.empty() || sides.size() > 2 || place == names.size() || given[place]) throw Error(refusal);
    given[place] = true;
    const std::string digits = replace_all(trim(sides.back()), "_", "");
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), parameters[place].value);
    if (error != std::errc() || end != digits.data() + digits.size()) throw Error(refusal);
  }
  return parameters;
}

/// cases.cpp and the function are written for such sizes, and need not bear others.
void require_usual_values(const Lab& lab, const CaseSpec& spec) {
  for (size_t i = 0; i < spec.parameters.size(); ++i) {
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (const CaseSpec& each : lab.cases) {
      if (each.hidden) continue;
      least = std::min(least, each.parameters[i].value);
      most = std::max(most, each.parameters[i].value);
    }
    const auto& [name, value] = spec.parameters[i];
    if (value < least || value > most)
      throw Error(warplab::format("In the lab {}, --case takes {} from {} to {}, and not {}.", lab.name, name, least,
                                  most, value));
  }
}

}  // namespace

std::string row_of(const CaseSpec& spec) {
  std::vector<std::string> values;
  values.reserve(spec.parameters.size());
  for (const Parameter& parameter : spec.parameters) values.push_back(std::to_string(parameter.value));
  return join(values, ",");
}

OneCase one_case(const Lab& lab, std::string_view row) {
  OneCase chosen{{read_row(lab, row)}, lab.cases.size()};
  for (size_t i = 0; i < lab.cases.size(); ++i) {
    if (lab.cases[i].hidden || row_of(lab.cases[i]) != row_of(chosen.spec)) continue;
    if (!chosen.listed) chosen = {lab.cases[i], i, true};
    chosen.spec.counted = chosen.spec.counted || lab.cases[i].counted;
  }
  if (chosen.listed) return chosen;
  require_usual_values(lab, chosen.spec);
  const Toml manifest = Toml::read(lab.manifest());
  if (const std::optional<Toml> rules = manifest.find("rules")) apply_allowances(*rules, chosen.spec);
  return chosen;
}

Lab narrowed(const Lab& lab, const OneCase& chosen) {
  Lab narrow = lab;
  narrow.cases = {chosen.spec};
  for (Check& check : narrow.checks) {
    check.points = 0;
    check.needs.clear();
    check.excused_by.clear();
    // One case need not run every kernel.
    check.rules.needed_instructions.clear();
    std::erase_if(check.limits, [&](const Limit& limit) {
      return !chosen.spec.counted || limit.on_speed() || !limit.applies_to(chosen.spec.parameters);
    });
  }
  narrow.checks.erase(std::remove_if(narrow.checks.begin() + kCommonChecks.size(), narrow.checks.end(),
                                     [](const Check& check) { return check.limits.empty(); }),
                      narrow.checks.end());
  return narrow;
}

}  // namespace warplab::course
