#include "grader/trace/condition.hpp"

#include "common/format.hpp"
#include "grader/trace/wording.hpp"

namespace warplab::trace {
namespace {

struct Comparison {
  std::string_view name, holds, fails;
};
constexpr Comparison kComparisons[] = {{"eq", "==", "!="}, {"ne", "!=", "=="}, {"lt", "<", ">="}, {"le", "<=", ">"},
                                       {"gt", ">", "<="},  {"ge", ">=", "<"},  {"lo", "<", ">="}, {"ls", "<=", ">"},
                                       {"hi", ">", "<="},  {"hs", ">=", "<"}};

std::string reason_for(History& history, Moment user, const Journal::Operand& predicate, int patience) {
  const std::optional<Value> value = history.definition(user, predicate);
  if (!value || patience == 0) return "";
  const Journal::Instruction& instruction = history.instruction(value->at);
  const bool holds = history.bits(*value) != 0;
  if (instruction.opcode == "setp" && instruction.sources.size() == 2 && value->result == 0) {
    const names::Member type = operand_type(instruction);
    const std::string a = number_text(history.bits(value->at, instruction.sources[0]), type.kind, type.size);
    const std::string b = number_text(history.bits(value->at, instruction.sources[1]), type.kind, type.size);
    if (a == "NaN" || b == "NaN") return "a value was NaN";
    for (const Comparison& each : kComparisons) {
      if (instruction.modifiers[0].starts_with(each.name))
        return warplab::format("{} {} {}", a, holds ? each.holds : each.fails, b);
    }
  }
  // One operand is enough to make an `or` true, or an `and` false.
  const bool one_decides = instruction.opcode == (holds ? "or" : "and");
  std::string all;
  for (const Journal::Operand& source : instruction.sources) {
    if (one_decides && (history.bits(value->at, source) != 0) != holds) continue;
    const std::string reason = instruction.opcode == "setp" ? "" : reason_for(history, value->at, source, patience - 1);
    if (!reason.empty()) all += (all.empty() ? "" : " and ") + reason;
    if (one_decides) break;
  }
  return all;
}

}  // namespace

std::string test_at(History& history, Moment branch) {
  return reason_for(history, branch, history.instruction(branch).guard, 4);
}

}  // namespace warplab::trace
