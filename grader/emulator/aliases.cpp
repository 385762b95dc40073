#include "grader/emulator/aliases.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "common/text.hpp"
#include "grader/emulator/linker.hpp"

namespace warplab::emulator {
namespace {

void find_variables(const ptx::Operand& operand, std::set<uint32_t>& found) {
  if (operand.kind == ptx::Operand::Kind::global) found.insert(operand.index);
  for (const ptx::Operand& item : operand.items) find_variables(item, found);
}

}  // namespace

KernelNames::KernelNames(const names::Declarations& declarations, const Program& program) {
  const ptx::Module& module = *program.module;
  const ptx::Function& kernel = module.functions[program.kernel];
  const auto found = module.files.find(kernel.where.file);
  const std::string file = found == module.files.end() ? "" : found->second;

  std::vector<names::Array> declared = declarations.parameters(file, kernel.where.line, demangle(kernel.name));
  const std::vector<uint32_t> offsets = parameter_offsets(kernel);
  for (size_t i = 0; declared.size() == kernel.parameters.size() && i < declared.size(); ++i) {
    if (!declared[i].name.empty() && kernel.variables[kernel.parameters[i]].size == sizeof(Address))
      parameters_.emplace_back(offsets[i], std::move(declared[i]));
  }

  shared_.reserve(program.shared.size());
  for (const SharedVariable& variable : program.shared)
    shared_.push_back(declarations.variable(variable.name, variable.size, file, kernel.where.line));

  std::set<uint32_t> used;
  for (const auto& [function, code] : program.functions) {
    for (const ptx::Instruction& instruction : module.functions[function].body) {
      for (const ptx::Operand& operand : instruction.operands) find_variables(operand, used);
    }
  }
  for (const uint32_t index : used) {
    const ptx::Variable& variable = module.variables[index];
    if (variable.space != ptx::Space::shared)
      variables_.push_back(declarations.variable(source_name(variable), variable.size, file, 0));
  }
}

std::vector<analysis::Alias> KernelNames::aliases(const Job& job) const {
  std::vector<analysis::Alias> all;
  all.reserve(shared_.size() + variables_.size() + parameters_.size());
  for (const names::Array& array : shared_) all.push_back({array.name, true, &array});
  for (const names::Array& array : variables_) all.push_back({array.name, false, &array});
  for (const auto& [offset, array] : parameters_) {
    Address pointer = 0;
    std::memcpy(&pointer, &job.launch.arguments[offset], sizeof pointer);
    const Region* region = job.memory.nearest(pointer);
    if (region && pointer - region->begin <= region->size && !region->from_kernel)
      all.push_back({region->name, false, &array, region->place(pointer).offset});
  }
  return all;
}

}  // namespace warplab::emulator
