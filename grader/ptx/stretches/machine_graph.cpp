#include "grader/ptx/stretches/machine_graph.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>

namespace warplab::ptx {
namespace {

constexpr uint32_t kLongestRoutine = 1000;

/// Where control can go from each position.
class Ways {
 public:
  Ways(const Module& module, const MachineCode& machine) : module_(module), machine_(machine) {}

  bool is_hidden(uint32_t position) const {
    if (!is_expanded(instruction_at(module_, machine_[position].line))) return false;
    if (machine_[position].kind != Kind::branch || goes_round_a_call(position)) return true;
    // A branch of the PTX may have been given the line of what was moved to just before it.
    const auto [first, last] = std::minmax({position, machine_.target(position)});
    uint32_t strangers = 0;
    for (uint32_t i = first; i < last; ++i) strangers += machine_[i].line != machine_[position].line;
    return strangers <= std::max(4U, (last - first) / 2);
  }

  bool chooses(uint32_t position) const {
    const sass::Instruction& here = machine_[position];
    if (here.flow == Flow::by_table) return true;
    if (here.flow == Flow::returns || here.kind == Kind::exit) return here.conditional;
    return here.kind == Kind::branch && here.flow == Flow::plain && here.conditional && !is_hidden(position);
  }

  /// Within the listing.
  std::vector<uint32_t> from(uint32_t position) const {
    std::vector<uint32_t> next = unchecked_from(position);
    std::erase_if(next, [&](uint32_t to) { return to >= machine_.size(); });
    return next;
  }

  /// The way through one of ptxas's own routines, which are for operands that are ordinary until a branch says not.
  void append_routine(uint32_t position, std::vector<uint32_t>& path) const {
    for (uint32_t length = 0; position < machine_.size() && length < kLongestRoutine; ++length) {
      const sass::Instruction& here = machine_[position];
      path.push_back(position);
      if (here.flow == Flow::returns && !here.conditional) return;
      position += here.kind == Kind::branch && !here.conditional && here.distance > 0 ? here.distance : 1;
    }
  }

 private:
  using Kind = sass::Instruction::Kind;
  using Flow = sass::Instruction::Flow;

  std::vector<uint32_t> unchecked_from(uint32_t position) const {
    const sass::Instruction& here = machine_[position];
    const uint32_t next = position + 1, target = machine_.target(position);
    if (here.flow == Flow::by_table) return cases_after(position);
    if (here.flow == Flow::returns || here.kind == Kind::exit) {
      return here.conditional ? std::vector{next} : std::vector<uint32_t>();
    }
    if (here.kind != Kind::branch || here.flow == Flow::if_diverged) return {next};
    if (chooses(position)) return {next, target};
    return {!here.conditional || here.flow == Flow::if_converged || goes_round_a_call(position) ? target : next};
  }

  bool goes_round_a_call(uint32_t branch) const {
    for (uint32_t i = branch + 1; i < machine_.target(branch) && machine_[i].kind != Kind::branch; ++i) {
      if (machine_[i].kind == Kind::call) return true;
    }
    return false;
  }

  /// The table is not in the listing. Its cases are the code that follows and that nothing else leads to.
  std::vector<uint32_t> cases_after(uint32_t table) const {
    std::vector<bool> reached(machine_.size());
    for (uint32_t i = 0; i < machine_.size(); ++i) {
      if (machine_[i].kind == Kind::branch) reached[machine_.target(i)] = true;
      if (const uint32_t callee = i + machine_[i].callee; callee != i && callee < reached.size())
        reached[callee] = true;
    }
    std::vector<uint32_t> cases;
    for (uint32_t i = table; i + 1 < machine_.size(); ++i) {
      const sass::Instruction& here = machine_[i];
      const bool ends = here.flow == Flow::by_table || here.kind == Kind::branch || here.kind == Kind::exit;
      if (here.kind == Kind::branch && here.distance == 0) break;  // Only padding follows.
      if (ends && !here.conditional && !reached[i + 1]) cases.push_back(i + 1);
    }
    return cases;
  }

  const Module& module_;
  const MachineCode& machine_;
};

}  // namespace

bool is_expanded(const Instruction* instruction) {
  static constexpr auto kExpanded =
      std::to_array<std::string_view>({"atom", "bar", "barrier", "cvt", "div", "ex2", "lg2", "match", "rcp", "red",
                                       "redux", "rem", "rsqrt", "shfl", "sqrt", "vote"});
  if (instruction == nullptr) return false;
  // From sm_90 on, a routine stands in for products of 4-bit integers, and of bits by xor.
  const bool multiplies = instruction->opcode == "mma" || instruction->has("mma");
  if (multiplies) return instruction->has("s4") || instruction->has("u4") || instruction->has("xor");
  return std::find(kExpanded.begin(), kExpanded.end(), instruction->opcode) != kExpanded.end();
}

const Instruction* instruction_at(const Module& module, int line) {
  for (const Function& function : module.functions) {
    const std::vector<Instruction>& body = function.body;
    if (body.empty() || line < body.front().origin.line || line > body.back().origin.line) continue;
    return &std::partition_point(body.begin(), body.end(), [&](const auto& i) { return i.origin.line <= line; })[-1];
  }
  return nullptr;
}

MachineGraph::MachineGraph(const Module& module, const MachineCode& machine) {
  const Ways ways(module, machine);
  const auto function_called_at = [&](uint32_t position) -> std::optional<uint32_t> {
    const uint32_t callee = position + machine[position].callee;
    return callee != position && callee < machine.size() && !ways.is_hidden(position) ? std::optional(callee)
                                                                                      : std::nullopt;
  };

  // A node begins where ways meet, after a choice, and at each function.
  std::map<uint32_t, uint32_t> nodes{{0, 0}};
  std::vector<bool> seen(machine.size());
  for (std::vector<uint32_t> open{0}; !open.empty();) {
    const uint32_t position = open.back();
    open.pop_back();
    if (seen[position]) {
      nodes[position];
      continue;
    }
    seen[position] = true;
    for (const uint32_t next : ways.from(position)) {
      if (ways.chooses(position)) nodes[next];
      open.push_back(next);
    }
    if (const auto callee = function_called_at(position)) {
      nodes[*callee];
      open.push_back(*callee);
    }
  }
  uint32_t end = 0;
  for (auto& [position, node] : nodes) node = end++;

  graph.blocks.resize(end + 1);
  const auto connect = [&](uint32_t from, uint32_t to) {
    graph.blocks[from].successors.push_back(to);
    graph.blocks[to].predecessors.push_back(from);
  };
  std::vector<std::pair<uint32_t, uint32_t>> calls;
  for (const auto& [first, node] : nodes) {
    uint32_t position = first;
    std::vector<uint32_t>& path = paths.emplace_back();
    std::vector<uint32_t> next{position};
    do {
      position = next[0];
      path.push_back(position);
      if (const auto callee = function_called_at(position)) {
        calls.emplace_back(node, nodes[*callee]);
      } else if (machine[position].callee != 0) {
        ways.append_routine(position + machine[position].callee, path);
      }
      next = ways.from(position);
    } while (next.size() == 1 && !nodes.contains(next[0]));
    chooses.push_back(ways.chooses(position));
    for (const uint32_t to : next) connect(node, nodes[to]);
    if (next.size() <= size_t{chooses.back()}) connect(node, end);
  }
  // A call leads into its function, and yet what follows the call is still sure to run.
  post_dominators = ptx::post_dominators(graph);
  for (const auto& [from, to] : calls) {
    if (graph.blocks[to].predecessors.empty() || from < to) connect(from, to);
  }
  dominators = ptx::dominators(graph);
  loops = loop_nest(graph, dominators);
}

}  // namespace warplab::ptx
