#include "grader/ptx/rewrites/rewrites.hpp"

#include "grader/ptx/rewrites/rules.hpp"
#include "grader/ptx/stretches/stretches.hpp"

namespace warplab::ptx {
namespace {

/// ptxas copies a function into each kernel that calls it, unless it is recursive or called through a pointer.
MachineCode machine_code_of(const Function& function, const Function& kernel, const sass::Listings& listings) {
  for (const Function* holder : {&kernel, &function}) {
    const auto listing = listings.find(holder->name);
    if (listing == listings.end()) continue;
    if (MachineCode machine(listing->second, function); !machine.empty()) return machine;
  }
  return {};
}

void add_regroupings(const Structure& structure, Edits& edits) {
  for (const Structure::Regrouping& step : structure.regroupings) {
    edits.steps[{step.index, Point::Turn::regrouping}].push_back(
        {{.opcode = std::string(step.opcode), .where = structure.code.body[step.index].where}});
  }
}

}  // namespace

Rewritten rewritten(const Module& module, uint32_t function, uint32_t kernel, const sass::Listings& listings) {
  Function shaped = module.functions[function];
  MachineCode machine = machine_code_of(shaped, module.functions[kernel], listings);
  shaped = expand_wmma(std::move(shaped), machine);
  if (!machine.empty()) {
    if (std::optional<Function> joined = join_conditions(Code(shaped), machine)) shaped = std::move(*joined);
    if (std::optional<Function> unrolled = unroll_loops(Code(shaped), machine)) shaped = std::move(*unrolled);
  }
  const Code code(shaped);
  Edits edits(shaped);
  if (!machine.empty()) {
    const Structure structure(code, machine);
    rejoin_lanes(structure, edits);
    add_regroupings(structure, edits);
    count_accesses(structure, edits);
    combine_atomics(code, machine, edits);
  }
  fuse_multiplies(code, machine, edits);
  Rewritten result = apply(std::move(edits), std::move(shaped));
  if (!machine.empty()) result.stretches = find_stretches(module, Code(result.function), machine);
  return result;
}

}  // namespace warplab::ptx
