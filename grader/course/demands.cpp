#include "grader/course/demands.hpp"

#include <algorithm>
#include <cmath>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/course/expression.hpp"
#include "grader/course/quantity.hpp"

namespace warplab::course {
namespace {

using Words = std::vector<std::string>;

/// The first word of each PTX instruction that a rule can name. A slip in a needed one would fail every student.
constexpr std::string_view kOpcodes =
    "abs activemask add addc and atom bar barrier bfe bfi bfind bmsk bra brev brx call clz cnot copysign cos cp cvt "
    "cvta div dp2a dp4a elect ex2 fence fma fns ld ldmatrix ldu lg2 lop3 mad mad24 madc match max mbarrier membar min "
    "mma mov movmatrix mul mul24 nanosleep neg not or popc prefetch prmt rcp red redux rem rsqrt sad selp set setp shf "
    "shfl shl shr sin slct sqrt st stmatrix sub subc tanh testp tex trap vote wgmma wmma xor";

bool has_word(const Words& words, const std::string& word) { return std::count(words.begin(), words.end(), word) > 0; }

Words with_quantities(Words names) {
  for (const Quantity& quantity : quantities()) names.push_back(quantity.name);
  return names;
}

void require_known(const Toml& value, const std::string& name, const Words& known, std::string_view kind) {
  if (has_word(known, name)) return;
  const std::string guess = did_you_mean(name, known);
  value.refuse(warplab::format("there is no {} '{}'.{}", kind, name,
                               guess.empty() ? " Choose from " + listed(known, "or") + "." : guess));
}

/// A number will do too.
std::string read_expression(const Toml& value, const Words& known, std::string_view kind) {
  std::string text = value.is_text() ? std::string(trim(value.text())) : warplab::format("{}", value.real());
  if (!evaluate(text, [](const std::string& /*name*/) { return 1.0; })) {
    value.refuse(
        warplab::format("'{}' is not an expression. Use names, plain numbers, brackets, + - * / %, comparisons, && and "
                        "||, and min, max, "
                        "ceil, floor, sqrt and log2, in at most 400 characters.",
                        shortened(text, 80)));
  }
  for (const std::string& name : names_in(text)) require_known(value, name, known, kind);
  return text;
}

std::string read_per(const Toml& value, const Words& parameters, const std::vector<CaseSpec>& cases) {
  std::string per = read_expression(value, with_quantities(parameters),
                                    warplab::format("parameter ({}) or quantity", listed(parameters, "or")));
  Words names = names_in(per);
  std::erase_if(names, [&](const std::string& name) { return has_word(parameters, name); });
  if (has_word(names, "speed")) value.refuse("`speed` can only be a limit's `counter`.");
  // Format 1 has always let `per` be a parameter that is 0.
  if (!names.empty() || has_word(parameters, per)) return per;
  for (const CaseSpec& spec : cases) {
    const double base = value_for(per, spec.parameters);
    if (!std::isfinite(base) || base <= 0)
      value.refuse(warplab::format("`per` must be above 0, but is {} with {}.", base, spec.name()));
  }
  return per;
}

void require_flops_if_used(const Toml& table, const Lab& lab, const std::string& counter, const std::string& per) {
  if (counter != "ideal_flops" && !has_word(names_in(per), "ideal_flops")) return;
  if (std::none_of(lab.cases.begin(), lab.cases.end(), [](const CaseSpec& spec) { return spec.flops > 0; }))
    table.refuse("`ideal_flops` is what `flops` gives in [cases], and there is none.");
}

void read_bounds(const Toml& table, Limit& limit) {
  if (const std::optional<Toml> min = table.find("min")) limit.min = min->real();
  if (const std::optional<Toml> max = table.find("max")) limit.max = max->real();
  if (!limit.min && !limit.max) table.refuse("a limit needs `max`, `min` or both.");
  if (limit.min.value_or(0) < 0 || limit.max.value_or(0) < 0) table.refuse("a limit cannot be negative.");
  if (limit.min && limit.max && *limit.min > *limit.max) table.refuse("`min` is above `max`, so nothing could pass.");
  const std::optional<Toml> zero = table.find("zero_at");
  if (!zero) return;
  const double zero_at = zero->real();
  if (zero_at < 0 || (zero_at >= limit.min.value_or(0) && zero_at <= limit.max.value_or(zero_at))) {
    zero->refuse("`zero_at` is where partial credit ends, so it lies above `max`, or between 0 and `min`.");
  }
  limit.zero_at = zero_at;
}

Words read_headers(const Toml& table, const std::string& key) {
  Words headers;
  const std::optional<Toml> list = table.find(key);
  if (!list) return headers;
  for (const Toml& item : list->items()) {
    std::string name = item.text();
    if (name.ends_with('/')) name.pop_back();
    if (name.empty() || name.find_first_of("<>\"*# ") != std::string::npos) {
      item.refuse("name a header or its folder plainly, as in \"mma.h\" or \"thrust\".");
    }
    headers.push_back(printable_line(name));
  }
  return headers;
}

Words read_instructions(const Toml& table, const std::string& key) {
  Words instructions;
  const std::optional<Toml> list = table.find(key);
  if (!list) return instructions;
  for (const Toml& item : list->items()) {
    const std::string name = item.text();
    require_known(item, name.substr(0, name.find('.')), split(kOpcodes, ' '), "PTX instruction");
    instructions.push_back(printable_line(name));
  }
  return instructions;
}

std::optional<uint64_t> allowance(const Toml& rules, const std::string& key, const CaseSpec& spec, double least) {
  const std::optional<Toml> value = rules.find(key);
  if (!value) return std::nullopt;
  const double amount = value_for(read_expression(*value, names_of(spec.parameters), "parameter"), spec.parameters);
  if (!(amount >= least && amount <= 1e15)) {
    value->refuse(warplab::format("`{}` must be from {} to 1e15, but is {} with {}.", key, least, amount, spec.name()));
  }
  return static_cast<uint64_t>(std::ceil(amount));
}

}  // namespace

CaseSpec read_case(const Toml& row, const Words& parameters, CaseSpec spec) {
  const std::vector<Toml> values = row.items();
  if (values.size() != parameters.size()) {
    row.refuse(warplab::format("a case is [{}], but this one has {}.", join(parameters, ", "),
                               counted(values.size(), "value")));
  }
  for (size_t i = 0; i < values.size(); ++i) spec.parameters.push_back({parameters[i], values[i].integer()});
  return spec;
}

Limit read_limit(const Toml& table, const Lab& lab) {
  table.allow_only({"counter", "per", "min", "max", "when", "zero_at", "message", "unit"});
  const Words parameters = names_of(lab.cases.front().parameters);
  Limit limit{.counter = table["counter"].text()};
  require_known(table["counter"], limit.counter, with_quantities({}), "quantity");
  if (limit.on_speed() && table.find("per")) table["per"].refuse("`speed` is a share already, and takes no `per`.");
  if (limit.on_speed() && table.find("unit")) table["unit"].refuse("`speed` is a share, and takes no `unit`.");
  if (limit.on_speed() && table.find("when"))
    table["when"].refuse("`speed` is for the `bench` case alone, and takes no `when`.");

  if (const std::optional<Toml> when = table.find("when")) limit.when = read_expression(*when, parameters, "parameter");
  std::vector<CaseSpec> cases = lab.cases;
  std::erase_if(cases, [&](const CaseSpec& spec) { return !spec.counted || !limit.applies_to(spec.parameters); });
  if (cases.empty() && !limit.when.empty()) table["when"].refuse("`when` is true of no case under `counted`.");
  if (const std::optional<Toml> per = table.find("per")) limit.per = read_per(*per, parameters, cases);
  if (const std::optional<Toml> message = table.find("message")) limit.message = printable_line(message->text());
  if (const std::optional<Toml> unit = table.find("unit")) limit.unit = printable_line(unit->text());
  require_flops_if_used(table, lab, limit.counter, limit.per);
  read_bounds(table, limit);
  return limit;
}

CodeRules read_code_rules(const Toml& table) {
  return {read_headers(table, "barred_headers"), read_headers(table, "needed_headers"),
          read_instructions(table, "barred_instructions"), read_instructions(table, "needed_instructions")};
}

Question read_question(const Toml& table, const Lab& lab) {
  table.allow_only({"file", "case", "counter", "per", "tolerance"});
  const Words parameters = names_of(lab.cases.front().parameters);
  const fs::path name = table["file"].text();
  if (name != name.filename() || name.extension() != ".cu")
    table["file"].refuse("`file` is the name of a .cu file in the lab's questions/ folder.");
  Question question{.file = lab.questions() / name,
                    .spec = read_case(table["case"], parameters, {}),
                    .counter = table["counter"].text(),
                    .place = table["file"].place()};
  Words known = with_quantities({"bound"});
  std::erase(known, "speed");
  require_known(table["counter"], question.counter, known, "quantity");
  for (const char* key : {"per", "tolerance"}) {
    if (question.on_bound() && table.find(key))
      table[key].refuse(warplab::format("a bound is a word, and takes no `{}`.", key));
  }
  if (const std::optional<Toml> per = table.find("per")) question.per = read_per(*per, parameters, {question.spec});
  require_flops_if_used(table, lab, question.counter, question.per);
  // A ratio cannot always be written out in full.
  question.tolerance = question.per.empty() && find_quantity(question.counter) != nullptr &&
                               find_quantity(question.counter)->source == Quantity::Source::counter
                           ? 0
                           : 0.01;
  if (const std::optional<Toml> tolerance = table.find("tolerance")) {
    question.tolerance = tolerance->real();
    if (question.tolerance < 0 || question.tolerance >= 1)
      tolerance->refuse("`tolerance` is a share of the answer: 0.1 for 10%.");
  }
  return question;
}

void apply_flops(const Toml& cases, CaseSpec& spec) { spec.flops = allowance(cases, "flops", spec, 0).value_or(0); }

void apply_allowances(const Toml& rules, CaseSpec& spec) {
  spec.copy_to_host = allowance(rules, "copy_to_host", spec, 0).value_or(0);
  spec.copy_on_device = allowance(rules, "copy_on_device", spec, 0).value_or(0);
  spec.instruction_budget = allowance(rules, "instruction_budget", spec, 1000);
}

}  // namespace warplab::course
