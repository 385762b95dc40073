#include "grader/ptx/rewrites/edits.hpp"

#include <utility>

#include "grader/ptx/rewrites/code.hpp"

namespace warplab::ptx {

Rewritten apply(Edits edits, Function function) {
  std::vector<Instruction> old = std::exchange(function.body, {});
  function.registers = std::move(edits.registers);
  Rewritten result{std::move(function)};
  std::vector<Instruction>& body = result.function.body;
  auto next = edits.steps.begin();
  const auto append_up_to = [&](Point point) {
    for (; next != edits.steps.end() && next->first <= point; ++next) {
      for (Step& step : next->second) {
        body.push_back(std::move(step.instruction));
        result.rewrites.push_back(step.rewrite);
      }
    }
  };

  std::vector<uint32_t> from_above, from_below, moved_to;
  for (uint32_t i = 0; i < old.size(); ++i) {
    from_above.push_back(body.size());
    append_up_to({i, Point::Turn::before_loop});
    from_below.push_back(body.size());
    append_up_to({i, Point::Turn::last});
    moved_to.push_back(body.size());
    body.push_back(std::move(old[i]));
    result.rewrites.push_back(edits.rewrites[i]);
  }
  for (uint32_t i = 0; i < old.size(); ++i) {
    for (Operand& operand : body[moved_to[i]].operands) {
      for_each_of_kind(operand, Operand::Kind::label,
                       [&](uint32_t& target) { target = (target > i ? from_above : from_below)[target]; });
    }
    int32_t& multiply = result.rewrites[moved_to[i]].fused_multiply;
    if (multiply >= 0) multiply = static_cast<int32_t>(moved_to[multiply]);
  }
  return result;
}

}  // namespace warplab::ptx
