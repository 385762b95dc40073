#include "grader/emulator/linker.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "grader/emulator/address_map.hpp"
#include "grader/emulator/builder.hpp"

namespace warplab::emulator {
namespace {

// Tiles wider than a warp keep their barriers and partial results in shared memory that the driver sets aside.
constexpr uint64_t kReservedSharedBytes = 1024;

bool uses_reserved_shared(const ptx::Module& module, uint32_t kernel) {
  for (const uint32_t function : ptx::reachable_functions(module, kernel)) {
    for (const ptx::Instruction& instruction : module.functions[function].body) {
      const auto names_it = [](const ptx::Operand& operand) { return operand.name == kReservedSharedRegister; };
      if (std::any_of(instruction.operands.begin(), instruction.operands.end(), names_it)) return true;
    }
  }
  return false;
}

void place_shared_variables(Linkage& linkage) {
  Program& program = linkage.program;
  const uint64_t start = uses_reserved_shared(*program.module, program.kernel) ? kReservedSharedBytes : 0;
  if (start != 0)
    program.shared.push_back({.name = "the scratch space of cooperative groups", .size = start, .reserved = true});
  for (const bool dynamic : {false, true}) {
    for (const ptx::SharedLayout::Placement& placement : linkage.layout.placements) {
      const auto& scope =
          placement.function < 0 ? program.module->variables : program.module->functions[placement.function].variables;
      const ptx::Variable& variable = scope[placement.variable];
      if (variable.external != dynamic) continue;
      if (placement.offset + variable.size > kMostSharedBytes || program.shared.size() > 1000) {
        throw Error("The kernel declares more shared memory than the emulator supports.");
      }
      // All `extern __shared__` arrays are names for the same bytes.
      if (program.shared.empty() || !program.shared.back().dynamic) {
        program.shared.push_back({source_name(variable), start + placement.offset, variable.size, dynamic});
      }
      linkage.shared_addresses[{placement.function, placement.variable}] =
          program.shared.size() * kSharedSpacing + program.shared.back().offset;
    }
  }
}

bool strong_accesses_commute(const std::vector<AccessSite>& sites) {
  const auto first = std::ranges::find_if(sites, &AccessSite::is_strong);
  return std::all_of(first, sites.end(), [&](const AccessSite& site) {
    return !site.is_strong() || (site.commutes && site.operation == first->operation && site.type == first->type);
  });
}

}  // namespace

std::string source_name(const ptx::Variable& variable) {
  const std::string name = demangle(variable.name);
  const size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

Program link(const ptx::Module& module, const sass::Listings& listings, uint32_t kernel,
             std::span<const Address> variables, analysis::Scribe* scribe) {
  Program program{.module = &module, .kernel = kernel};
  Linkage linkage{program, variables, ptx::shared_layout(module, kernel), scribe};
  place_shared_variables(linkage);
  for (const uint32_t function : ptx::reachable_functions(module, kernel)) {
    if (!module.functions[function].defined) continue;
    program.functions[function] =
        Builder(linkage, function, ptx::rewritten(module, function, kernel, listings)).build();
  }
  program.needs_other_orders |= !strong_accesses_commute(program.sites);
  return program;
}

}  // namespace warplab::emulator
