#pragma once

#include <string>
#include <vector>

#include "common/toml_table.hpp"
#include "grader/course/lab.hpp"

/// The parts of lab.toml that say what is asked of a submission. Each throws Error, with the line, on a mistake, and
/// needs the lab's cases to have been read.
namespace warplab::course {

/// The keys that read_code_rules reads.
inline const std::vector<std::string> kCodeRuleKeys = {"barred_headers", "needed_headers", "barred_instructions",
                                                       "needed_instructions"};

Limit read_limit(const Toml& table, const Lab& lab);
CodeRules read_code_rules(const Toml& table);
Question read_question(const Toml& table, const Lab& lab);

/// Gives a case what [rules] allows it.
void apply_allowances(const Toml& rules, CaseSpec& spec);

/// One value for each of the parameters, added to `spec`.
CaseSpec read_case(const Toml& row, const std::vector<std::string>& parameters, CaseSpec spec);

/// Works out the `flops` of [cases], if it has that key, for one case.
void apply_flops(const Toml& cases, CaseSpec& spec);

}  // namespace warplab::course
