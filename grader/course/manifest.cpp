// load_lab: from lab.toml to a Lab. docs/authoring.md describes the format.

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "common/toml_table.hpp"
#include "grader/cards/card.hpp"
#include "grader/course/common_checks.hpp"
#include "grader/course/demands.hpp"
#include "grader/course/lab.hpp"
#include "grader/course/quantity.hpp"

namespace warplab::course {
namespace {

constexpr int64_t kFormat = 1;
constexpr int kUnordered = 1000;

using Names = std::vector<std::string>;

bool among(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string identifier(const Toml& value) {
  std::string name = value.text();
  const auto letter = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_'; };
  if (name.empty() || !letter(name.front()) ||
      !std::all_of(name.begin(), name.end(), [&](unsigned char c) { return letter(c) || std::isdigit(c) != 0; })) {
    value.refuse(warplab::format("'{}' must be a plain C++ name.", name));
  }
  return name;
}

std::string optional_text(const Toml& table, const std::string& key, const std::string& fallback) {
  const std::optional<Toml> value = table.find(key);
  return value ? printable(value->text()) : fallback;
}

std::vector<Toml> optional_items(const Toml& table, const std::string& key) {
  const std::optional<Toml> value = table.find(key);
  return value ? value->items() : std::vector<Toml>{};
}

Names read_parameters(const Toml& list) {
  Names names;
  for (const Toml& item : list.items()) {
    const std::string name = identifier(item);
    if (among(names, name)) item.refuse(warplab::format("the parameter '{}' is listed twice.", name));
    // Format 1 has always let a parameter have these names. In `per`, it then hides the quantity.
    const bool allowed = name == "registers" || name == "occupancy" || name == "speed";
    if (find_quantity(name) != nullptr && !allowed)
      item.refuse(warplab::format("'{}' is the name of a quantity.", name));
    names.push_back(name);
  }
  if (names.empty()) list.refuse("a lab needs at least one parameter.");
  return names;
}

void read_cases(const Toml& table, const Names& parameters, Lab& lab) {
  const auto add = [&](const std::string& key, const CaseSpec& kind) {
    for (const Toml& row : optional_items(table, key)) lab.cases.push_back(read_case(row, parameters, kind));
  };
  add("correctness", {});
  add("counted", {.counted = true});
  if (lab.cases.empty()) table.refuse("[cases] needs at least one case under `correctness` or `counted`.");
  // Last, so that a program cannot remember what it saw there and print it in a case that is shown.
  add("hidden", {.hidden = true});
  if (const std::optional<Toml> row = table.find("bench")) lab.bench = read_case(*row, parameters, {});
  for (CaseSpec& spec : lab.cases) apply_flops(table, spec);
  if (lab.bench) apply_flops(table, *lab.bench);
}

Names and_code_rules(Names keys) {
  keys.insert(keys.end(), kCodeRuleKeys.begin(), kCodeRuleKeys.end());
  return keys;
}

void read_own_check(const Toml& table, const Lab& lab, Check& check) {
  check.points = static_cast<int>(table["points"].integer(0, kMostPoints));
  for (const Toml& limit : optional_items(table, "limits")) check.limits.push_back(read_limit(limit, lab));
  check.rules = read_code_rules(table);
  const bool demands = !check.limits.empty() || check.rules.on_headers() || check.rules.on_instructions();
  if (const std::optional<Toml> question = table.find("question")) {
    if (demands) question->refuse("a question is a check of its own, with no limits or rules.");
    if (!table.find("summary")) question->refuse("a question needs a `summary`, which asks it.");
    check.question = read_question(*question, lab);
  } else if (!demands) {
    table.find("limits").value_or(table).refuse(
        "a check needs at least one limit, a rule or a question, or it could never fail.");
  }
  const bool counts =
      std::any_of(lab.cases.begin(), lab.cases.end(), [](const CaseSpec& spec) { return spec.counted; });
  if (!check.limits.empty() && !counts) {
    table["limits"].refuse("limits apply to the cases under `counted` in [cases], and there are none.");
  }
  if (check.limits_speed() && !lab.bench) {
    table["limits"].refuse("`speed` is estimated at the size that `bench` gives in [cases], and there is none.");
  }
  for (const Toml& need : optional_items(table, "needs")) check.needs.push_back(need.text());
  for (const Toml& other : optional_items(table, "excused_by")) check.excused_by.push_back(other.text());
}

/// Once all checks are known, as one may need a later one.
void refuse_unknown_checks(const Toml& root, const Lab& lab) {
  for (const Toml& table : optional_items(root, "check")) {
    std::vector<std::string> ids;
    for (const Check& check : lab.checks) {
      if (check.id != table["id"].text()) ids.push_back(check.id);
    }
    for (const char* key : {"needs", "excused_by"}) {
      for (const Toml& other : optional_items(table, key)) {
        if (std::count(ids.begin(), ids.end(), other.text()) > 0) continue;
        other.refuse(warplab::format("`{}` names '{}', which is not another check of this lab.{}", key, other.text(),
                                     did_you_mean(other.text(), ids)));
      }
    }
  }
}

void read_checks(const Toml& root, Lab& lab) {
  lab.checks = common_checks();
  Names seen;
  for (const Toml& table : optional_items(root, "check")) {
    table.allow_only(and_code_rules({"id", "points", "summary", "limits", "needs", "excused_by", "hints", "question"}));
    const std::string id = table["id"].text();
    if (!is_lab_name(id)) table["id"].refuse("a check's id is made of lower-case letters, digits and dashes.");
    if (among(seen, id)) table["id"].refuse(warplab::format("there is already a check '{}'.", id));
    seen.push_back(id);

    const auto position = std::find(kCommonChecks.begin(), kCommonChecks.end(), id) - kCommonChecks.begin();
    const bool common = position < static_cast<ptrdiff_t>(kCommonChecks.size());
    Check check = common ? lab.checks[position] : Check{.id = id};
    if (common) {
      for (const std::string& key : and_code_rules({"limits", "needs", "excused_by", "question"})) {
        if (table.find(key)) table[key].refuse(warplab::format("'{}' is built in, and takes no `{}`.", id, key));
      }
      if (table.find("points")) check.points = static_cast<int>(table["points"].integer(0, kMostPoints));
    } else {
      read_own_check(table, lab, check);
    }
    check.summary = optional_text(table, "summary", check.summary);
    if (!optional_items(table, "hints").empty()) check.hints.clear();
    for (const Toml& hint : optional_items(table, "hints")) check.hints.push_back(printable(hint.text()));

    if (common) {
      lab.checks[position] = std::move(check);
    } else {
      lab.checks.push_back(std::move(check));
    }
  }
}

void read_rules(const Toml& table, Lab& lab) {
  table.allow_only(and_code_rules({"copy_to_host", "copy_on_device", "instruction_budget"}));
  for (CaseSpec& spec : lab.cases) apply_allowances(table, spec);
  if (lab.bench) apply_allowances(table, *lab.bench);
  for (Check& check : lab.checks) {
    if (check.id == kCorrect) check.rules = read_code_rules(table);
    if (check.question) apply_allowances(table, check.question->spec);
  }
}

std::string read_card(const Toml& value) {
  const std::string id = value.text();
  try {
    return cards::find_card(id).id;
  } catch (const Error& error) {
    value.refuse(error.what());
  }
}

}  // namespace

Lab load_lab(const fs::path& folder) {
  Lab lab;
  lab.folder = fs::absolute(folder).lexically_normal();
  if (!lab.folder.has_filename()) lab.folder = lab.folder.parent_path();
  lab.name = lab.folder.filename().string();

  const Toml root = Toml::read(lab.manifest());
  // Before the keys, since a later format may have others.
  if (!root.find("format")) root.refuse(warplab::format("a lab.toml starts with `format = {}`.", kFormat));
  if (root["format"].integer() != kFormat) {
    root["format"].refuse(
        warplab::format("this lab is in format {}, and this warplab reads format {}. Upgrade warplab.",
                        root["format"].integer(), kFormat));
  }
  root.allow_only(
      {"format", "title", "summary", "order", "function", "cards", "speed_card", "report", "cases", "rules", "check"});
  if (!is_lab_name(lab.name)) {
    root.refuse("a lab's folder is named with lower-case letters, digits and dashes. Rename it, and its .cu and .hpp.");
  }

  lab.title = optional_text(root, "title", lab.name);
  lab.summary = optional_text(root, "summary", "");
  lab.order = root.find("order") ? static_cast<int>(root["order"].integer(0, 1'000'000)) : kUnordered;
  lab.function = identifier(root["function"]);
  for (const Toml& card : optional_items(root, "cards")) {
    if (!among(lab.cards, read_card(card))) lab.cards.push_back(read_card(card));
  }
  if (const std::optional<Toml> card = root.find("speed_card")) lab.speed_card = read_card(*card);
  const std::string report = optional_text(root, "report", "full");
  if (report != "full" && report != "brief") root["report"].refuse(R"(`report` is "full" or "brief".)");
  lab.brief = report == "brief";
  const Toml cases = root["cases"];
  cases.allow_only({"parameters", "correctness", "counted", "hidden", "bench", "flops"});
  const Names parameters = read_parameters(cases["parameters"]);
  read_cases(cases, parameters, lab);
  read_checks(root, lab);
  for (Check& check : lab.checks) {
    if (check.question) apply_flops(cases, check.question->spec);
  }
  if (const std::optional<Toml> rules = root.find("rules")) read_rules(*rules, lab);
  refuse_unknown_checks(root, lab);

  for (const fs::path& file : {lab.header(), lab.cases_source()}) {
    if (!fs::is_regular_file(file)) {
      throw Error(warplab::format("The lab {} lacks {}.", lab.name, printable_line(file.string())));
    }
  }
  return lab;
}

}  // namespace warplab::course
