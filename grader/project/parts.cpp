#include "grader/project/parts.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/ptx/units.hpp"
#include "grader/runtime/refusals.hpp"
#include "grader/toolchain/device_link.hpp"

namespace warplab::project {
namespace {

using toolchain::Compiled;

/// Adds the part's files to the whole's, each once, and returns its PTX with the names that they have there.
std::string adopt_files(const Part& part, const fs::path& root, Compiled& whole) {
  std::vector<std::pair<std::string, std::string>> renamed;
  for (toolchain::SourceFile file : part.compiled.files) {
    // The compiler had the main file under a plain name. A string in PTX cannot hold a quote or a backslash.
    const fs::path real = part.directory / (renamed.empty() ? part.file->path.filename() : fs::path(file.name));
    const std::string name = printable_line(real.lexically_normal().lexically_relative(root).string());
    renamed.emplace_back(file.name, replace_all(replace_all(name, "\"", "'"), "\\", "/"));
    file.name = renamed.back().second;
    const auto same = [&](const toolchain::SourceFile& known) { return known.name == file.name; };
    if (std::ranges::none_of(whole.files, same)) whole.files.push_back(std::move(file));
  }
  std::string ptx;
  for (std::string& line : split_lines(part.compiled.ptx)) {
    if (line.starts_with("\t.file\t")) {
      const size_t start = line.find('"') + 1, length = line.find('"', start) - start;
      const auto found =
          std::ranges::find(renamed, line.substr(start, length), [](const auto& of) { return of.first; });
      if (found != renamed.end()) line.replace(start, length, found->second);
    }
    ptx.append(line).push_back('\n');
  }
  return ptx;
}

void add_unit(const Part& part, const std::string& ptx, host::Program& program) {
  Compiled& whole = program.compiled;
  const uint32_t module = part.relocatable() || program.units.empty() ? 0 : program.units.back().module + 1;
  if (program.units.empty()) whole.cubin = part.compiled.cubin;
  whole.ptx += warplab::format("{} {}\n", ptx::kUnitDirective, module);
  const std::string cubin = read_file(part.compiled.cubin);
  const auto bytes = std::as_bytes(std::span(cubin));
  program.units.push_back(
      {module, static_cast<uint32_t>(std::ranges::count(whole.ptx, '\n')), {bytes.begin(), bytes.end()}});
  whole.ptx += ptx;
  for (const toolchain::KernelResources& kernel : part.compiled.kernels) {
    whole.kernels.emplace_back(kernel).name = ptx::in_module(kernel.name, module);
  }
}

/// Leaves the reason in `program.linked` if they do not link.
void link_relocatable(const std::vector<const Compiled*>& files, int architecture, host::Program& program) {
  toolchain::DeviceLinked linked = toolchain::link_on_device(files, architecture);
  program.linked = {linked.problem, linked.undefined};
  for (const std::string& symbol : linked.undefined) {
    if (program.unsupported.empty()) program.unsupported = runtime::device_refusal(symbol).value_or("");
  }
  program.compiled.cubin = linked.cubin;
  for (const toolchain::KernelResources& final : linked.kernels) {
    const auto kernel = std::ranges::find(program.compiled.kernels, final.name, &toolchain::KernelResources::name);
    if (kernel == program.compiled.kernels.end()) continue;
    kernel->registers = final.registers;
    kernel->shared_bytes = final.shared_bytes;
    kernel->stack_bytes = final.stack_bytes;
    kernel->barriers = final.barriers;
  }
}

/// A relocatable file registers itself through a function of its own name, which nvcc's device link would define.
void add_registration(const Compiled& compiled, std::vector<std::string>& flags) {
  constexpr std::string_view kWrapper = "__fatbinwrap";
  for (const std::string& symbol : compiled.symbols) {
    if (!symbol.starts_with(kWrapper)) continue;
    flags.push_back(warplab::format("-Wl,--defsym=__cudaRegisterLinkedBinary{}=warplab_register_relocatable",
                                    symbol.substr(kWrapper.size())));
  }
}

}  // namespace

bool Part::defines(const std::string& demangled) const {
  if (std::ranges::count(compiled.symbols, demangled) > 0) return true;
  if (!relocatable()) return false;
  for (const std::string& line : split_lines(compiled.ptx)) {
    if (!line.starts_with(".visible") && !line.starts_with(".weak")) continue;
    for (const std::string& word : split(line, ' ')) {
      if (demangle(word.substr(0, word.find_first_of("([;"))) == demangled) return true;
    }
  }
  return false;
}

host::Program link_parts(const std::vector<Part>& parts, const Plan& plan, int architecture, host::StandIn stand_in) {
  std::vector<fs::path> objects;
  std::vector<std::string> flags = plan.link;
  host::Program program;
  std::vector<std::pair<const Part*, std::string>> in_order;
  for (const Part& part : parts) {
    in_order.emplace_back(&part, adopt_files(part, parts.front().directory, program.compiled));
    flags.insert(flags.end(), part.file->flags.link.begin(), part.file->flags.link.end());
  }
  // The stand-in numbers the modules as they register, which is in the order of the link.
  std::stable_partition(in_order.begin(), in_order.end(), [](const auto& each) { return each.first->relocatable(); });
  std::vector<const Compiled*> relocatable;
  for (const auto& [part, ptx] : in_order) {
    objects.push_back(part->compiled.object);
    if (part->has_device_code()) add_unit(*part, ptx, program);
    if (!part->relocatable()) continue;
    relocatable.push_back(&part->compiled);
    add_registration(part->compiled, flags);
  }
  if (!relocatable.empty()) link_relocatable(relocatable, architecture, program);
  if (program.linked.problem) return program;

  // One plain CUDA file is as `check` has it.
  if (parts.size() == 1 && parts.front().has_device_code() && relocatable.empty()) program = {parts.front().compiled};
  program.compiled.object = objects.front();
  objects.insert(objects.end(), plan.objects.begin(), plan.objects.end());
  stand_in.inputs.insert(stand_in.inputs.begin(), objects.begin() + 1, objects.end());
  host::Program linked = host::link_program(std::move(program.compiled), stand_in, flags);
  linked.units = std::move(program.units);
  linked.directory = parts.front().directory;
  for (const Part& part : parts) linked.main_files.push_back(part.compiled.files.front().path);
  return linked;
}

}  // namespace warplab::project
