#include "grader/emulator/idioms.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "grader/ptx/loop_nest.hpp"

namespace warplab::emulator {
namespace {

using Kind = ptx::Operand::Kind;

bool writes_any(const ptx::Instruction& instruction, const std::vector<bool>& registers) {
  const std::vector<uint32_t> written = instruction.registers_written();
  return std::any_of(written.begin(), written.end(), [&](uint32_t reg) { return registers[reg]; });
}

/// Adds the registers that these are computed from, through the instructions that `follows` accepts.
template <class Follows>
void add_sources(const ptx::Function& function, std::vector<bool>& registers, Follows follows) {
  for (bool changed = true; changed;) {
    changed = false;
    for (auto instruction = function.body.rbegin(); instruction != function.body.rend(); ++instruction) {
      if (!follows(instruction->opcode) || !writes_any(*instruction, registers)) continue;
      for (const uint32_t reg : instruction->registers_read()) {
        changed |= !registers[reg];
        registers[reg] = true;
      }
    }
  }
}

bool branches_back(const ptx::Function& function, size_t at) {
  const ptx::Instruction& branch = function.body[at];
  return branch.opcode == "bra" && !branch.operands.empty() && branch.operands[0].index <= at;
}

bool is_volatile(const ptx::Instruction& i) {
  return (i.opcode == "ld" || i.opcode == "st") && (i.has("volatile") || i.has("cv"));
}
bool is_volatile_store(const ptx::Instruction& i) { return i.opcode == "st" && is_volatile(i); }
bool may_poll(const ptx::Instruction& i) { return i.opcode == "atom" || (i.opcode == "ld" && is_volatile(i)); }
bool may_see_a_change(const ptx::Instruction& i) {
  return may_poll(i) || (i.opcode == "ld" && (i.has("acquire") || i.has("relaxed")));
}
bool is_fence(const ptx::Instruction& i) { return i.opcode == "membar" || i.opcode == "fence"; }
bool is_barrier(const ptx::Instruction& i) { return (i.opcode == "bar" || i.opcode == "barrier") && !i.has("warp"); }

/// An address as it is written: a register or a variable, and an offset.
using WrittenAddress = std::tuple<Kind, uint64_t, uint64_t>;

std::optional<WrittenAddress> written_address(const ptx::Instruction& instruction) {
  for (const ptx::Operand& x : instruction.operands) {
    if (x.kind == Kind::address) return WrittenAddress(x.items[0].kind, x.items[0].index, x.value + x.items[0].value);
  }
  return std::nullopt;
}

bool same_word(const ptx::Instruction& a, const ptx::Instruction& b) {
  return written_address(a) && written_address(a) == written_address(b);
}

std::vector<bool> find_updates(const ptx::Function& function) {
  std::set<std::optional<WrittenAddress>> stored;
  for (const ptx::Instruction& store : function.body) {
    if (store.opcode == "st") stored.insert(written_address(store));
  }
  std::vector<bool> updates;
  updates.reserve(function.body.size());
  for (const ptx::Instruction& load : function.body) {
    updates.push_back(load.opcode == "ld" && stored.contains(written_address(load)));
  }
  return updates;
}

/// For each instruction, whether it steers a loop that never looks at what other threads do, and so cannot be waiting.
std::vector<bool> steers_plain_loop(const ptx::Function& function) {
  const ptx::FlowGraph graph = ptx::flow_graph(function);
  const ptx::LoopNest nest = ptx::loop_nest(graph, ptx::dominators(graph));
  std::set<uint32_t> looking;
  for (size_t at = 0; at < function.body.size(); ++at) {
    const std::vector<uint32_t>& around = nest[graph.block_of[at]];
    if (may_see_a_change(function.body[at]) || function.body[at].opcode == "call")
      looking.insert(around.begin(), around.end());
  }
  std::vector<bool> plain(function.body.size());
  for (uint32_t block = 0; block < nest.size(); ++block) {
    const auto leaves_one_that_looks = [&](uint32_t next) {
      return std::ranges::any_of(nest[block], [&](uint32_t loop) {
        return looking.contains(loop) && std::ranges::count(nest[next], loop) == 0;
      });
    };
    plain[graph.blocks[block].end - 1] = !nest[block].empty() && !looking.contains(nest[block].back()) &&
                                         std::ranges::none_of(graph.blocks[block].successors, leaves_one_that_looks);
  }
  return plain;
}

/// The registers that decide whether a loop that may be waiting goes round again, here or in a caller.
std::vector<bool> loop_deciders(const ptx::Function& function) {
  const std::vector<bool> plain = steers_plain_loop(function);
  std::vector<bool> decides(function.registers.size());
  for (size_t at = 0; at + 1 < function.body.size(); ++at) {
    const ptx::Instruction& instruction = function.body[at];
    const bool ends_loop =
        branches_back(function, at) || (instruction.opcode == "bra" && branches_back(function, at + 1));
    if (instruction.guard && ends_loop && !plain[at]) decides[instruction.guard->index] = true;
    if (instruction.opcode == "st" && instruction.space() == ptx::Space::param && !function.is_kernel) {
      for (const uint32_t reg : instruction.registers_read()) decides[reg] = true;
    }
  }
  // A loop can also be left from its middle.
  for (size_t end = 0; end < function.body.size(); ++end) {
    for (size_t at = branches_back(function, end) ? function.body[end].operands[0].index : end; at < end; ++at) {
      const ptx::Instruction& exit = function.body[at];
      if (exit.opcode == "bra" && exit.guard && !exit.operands.empty() && exit.operands[0].index > end && !plain[at])
        decides[exit.guard->index] = true;
    }
  }
  add_sources(function, decides, [](const std::string& opcode) { return opcode != "ld"; });
  return decides;
}

/// The registers that are tested for equality, as in `if (*ready == 1)`.
std::vector<bool> tested_registers(const ptx::Function& function) {
  std::vector<bool> tested(function.registers.size());
  for (const ptx::Instruction& test : function.body) {
    if (test.opcode != "setp" || !(test.has("eq") || test.has("ne"))) continue;
    for (const uint32_t reg : test.registers_read()) tested[reg] = true;
  }
  add_sources(function, tested,
              [](const std::string& opcode) { return opcode == "mov" || opcode == "cvt" || opcode == "and"; });
  return tested;
}

/// Whether the load stands in a loop in which one thread polls for its whole block: a loop with a barrier, that keeps
/// the load's address and has no volatile store.
bool polls_for_block(const ptx::Function& function, size_t load) {
  for (size_t end = load; end < function.body.size(); ++end) {
    if (!branches_back(function, end) || function.body[end].operands[0].index > load) continue;
    std::vector<bool> address(function.registers.size());
    for (const uint32_t reg : function.body[load].registers_read()) address[reg] = true;
    const auto first = function.body.begin() + function.body[end].operands[0].index, last = function.body.begin() + end;
    const auto spoils = [&](const ptx::Instruction& i) { return is_volatile_store(i) || writes_any(i, address); };
    return std::any_of(first, last, is_barrier) && std::none_of(first, last, spoils);
  }
  return false;
}

std::vector<bool> find_flag_uses(const ptx::Function& function, const std::vector<bool>& decides_loop) {
  const std::vector<ptx::Instruction>& body = function.body;
  std::vector<bool> uses(body.size());
  if (std::none_of(body.begin(), body.end(), may_poll)) return uses;
  const std::vector<bool> tested = tested_registers(function);
  const bool fences = std::any_of(body.begin(), body.end(), is_fence);
  for (size_t at = 0; at < body.size(); ++at) {
    const ptx::Instruction& poll = body[at];
    if (!may_poll(poll)) continue;
    const auto updates_it = [&](const ptx::Instruction& i) { return is_volatile_store(i) && same_word(i, poll); };
    if (writes_any(poll, decides_loop) || (poll.opcode == "ld" && polls_for_block(function, at))) {
      for (size_t other = 0; other < body.size(); ++other) {
        if (other == at || (is_volatile(body[other]) && same_word(body[other], poll))) uses[other] = true;
      }
    } else if (fences && writes_any(poll, tested) &&
               (poll.opcode == "atom" || std::none_of(body.begin(), body.end(), updates_it))) {
      uses[at] = true;
    }
  }
  return uses;
}

bool has_polling_loop(const ptx::Function& function, const std::vector<bool>& decides_loop) {
  for (size_t at = 0; at < function.body.size(); ++at) {
    const ptx::Instruction& poll = function.body[at];
    if (may_see_a_change(poll) &&
        (writes_any(poll, decides_loop) || (poll.opcode == "ld" && polls_for_block(function, at))))
      return true;
  }
  return false;
}

}  // namespace

Idioms find_idioms(const ptx::Function& function) {
  const std::vector<bool> decides_loop = std::ranges::any_of(function.body, may_see_a_change)
                                             ? loop_deciders(function)
                                             : std::vector<bool>(function.registers.size());
  Idioms idioms{find_flag_uses(function, decides_loop), std::vector<bool>(function.registers.size()),
                has_polling_loop(function, decides_loop), find_updates(function)};
  for (const ptx::Instruction& swap : function.body) {
    if (swap.opcode == "atom" && swap.has("cas") && swap.operands.size() > 2 && swap.operands[2].kind == Kind::reg) {
      idioms.is_guess[swap.operands[2].index] = true;
    }
  }
  add_sources(function, idioms.is_guess, [](const std::string& opcode) { return opcode == "mov"; });
  return idioms;
}

}  // namespace warplab::emulator
