#include "grader/timing/warp_script.hpp"

#include <unordered_map>
#include <utility>

namespace warplab::timing {

Steps::Steps(std::span<const ptx::Stretch> stretches) : stretches(stretches) {
  for (const ptx::Stretch& stretch : stretches) {
    first.push_back(all.size());
    for (const ptx::MachineStep& step : stretch.steps) all.push_back(&step);
  }
}

std::vector<Act> script_of(const WarpTrace& trace, const Steps& steps, uint64_t length) {
  // For each line, its requests as a chain.
  std::unordered_map<int, uint32_t> next_of_line;
  std::vector<uint32_t> following(trace.requests.size());
  for (uint32_t i = trace.requests.size(); i-- > 0;) {
    following[i] =
        std::exchange(next_of_line.try_emplace(trace.requests[i].ptx_line, Act::kNoRequest).first->second, i);
  }

  std::vector<Act> script;
  script.reserve(length);
  for (uint32_t visit = 0; visit < trace.visits.size() && script.size() < length; ++visit) {
    const ptx::Stretch& stretch = steps.stretches[trace.visits[visit]];
    for (uint32_t i = 0; i < stretch.steps.size() && script.size() < length; ++i) {
      const ptx::MachineStep& step = stretch.steps[i];
      Act& act = script.emplace_back(Act{.step = steps.first[trace.visits[visit]] + i, .jumps = step.jumps});
      const sass::Pipe pipe = step.instruction.issue.pipe;
      if ((pipe != sass::Pipe::memory && pipe != sass::Pipe::constant) || step.spill) continue;
      if (is_filler(step)) continue;
      const auto next = next_of_line.find(step.instruction.line);
      if (next == next_of_line.end() || next->second == Act::kNoRequest) continue;
      const Request& request = trace.requests[next->second];
      if ((request.space == device::Space::constant) != (pipe == sass::Pipe::constant)) continue;
      // The load in the loop around a swap has the line of the atomic, and is not it.
      if (request.kind == device::AccessKind::atomic && step.instruction.kind == sass::Instruction::Kind::load)
        continue;
      // A guard may have kept every lane out this time, and then the request is a later visit's. A mark at a branch
      // comes after its stretch's requests, and any other before them.
      if (step.instruction.conditional && request.visit > visit + !stretch.marked_at_end) continue;
      act.request = std::exchange(next->second, following[next->second]);
    }
    if (visit + 1 < trace.visits.size() && steps.stretches[trace.visits[visit + 1]].first != stretch.last + 1) {
      script.back().jumps = true;
    }
  }
  return script;
}

}  // namespace warplab::timing
