#include "grader/listing/disassembly.hpp"

#include <charconv>

#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/sandbox/process.hpp"
#include "grader/sass/elf_file.hpp"
#include "grader/toolchain/cache.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace warplab::listing {
namespace {

constexpr std::string_view kCodeSection = ".text.";

fs::path find_nvdisasm() {
  if (const auto chosen = environment_value("WARPLAB_NVDISASM")) {
    const fs::path program = find_on_path(*chosen).value_or(*chosen);
    if (present(program)) return fs::absolute(program);
    throw Error(warplab::format("WARPLAB_NVDISASM names {}, which does not exist.", printable_line(*chosen)));
  }
  if (fs::path beside = toolchain::toolkit().root / "bin/nvdisasm"; present(beside)) return beside;
  if (const auto on_path = find_on_path("nvdisasm")) return *on_path;
  throw Error(
      "It needs NVIDIA's nvdisasm, which is neither beside nvcc nor on PATH. The CUDA Toolkit has it, and so does the "
      "wheel nvidia-cuda-nvdisasm.");
}

/// How nvdisasm is told which functions to print. A program that uses Thrust has hundreds that it never runs.
std::vector<std::string> symbol_numbers(sass::Bytes cubin, const std::set<std::string>& functions) {
  const sass::ElfFile elf(cubin);
  const std::optional<size_t> table = elf.find(".symtab");
  if (!table) return {};
  const sass::Bytes symbols = elf.contents(*table);
  std::vector<std::string> numbers;
  for (size_t i = 0; i < symbols.size() / sizeof(Elf64_Sym); ++i) {
    const auto symbol = sass::read_at<Elf64_Sym>(symbols, i * sizeof(Elf64_Sym));
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_value != 0 || symbol.st_shndx >= SHN_LORESERVE) continue;
    const std::string_view section = elf.name(symbol.st_shndx);
    if (section.starts_with(kCodeSection) && functions.contains(std::string(section.substr(kCodeSection.size())))) {
      numbers.push_back(std::to_string(i));
    }
  }
  return numbers;
}

std::string run_nvdisasm(const fs::path& program, std::string_view cubin, const std::string& symbols) {
  const std::string key = toolchain::cache::key({"nvdisasm", program, symbols, sha256(cubin)});
  if (const auto entry = toolchain::cache::find(key)) return read_file(*entry / "listing");

  const ScratchDirectory folder;
  write_file(folder / "code.cubin", cubin);
  const sandbox::Outcome outcome = sandbox::run(
      {.arguments = {program, "--print-code", "--print-line-info-ptx", "--cuda-function-index", symbols, "code.cubin"},
       .environment = {"LC_ALL=C"},
       .directory = folder.path(),
       .limits = {.wall_time = std::chrono::minutes(2), .output_bytes = 64 << 20}});
  if (!outcome.succeeded()) {
    throw Error(warplab::format("{} {}. {}", printable_line(program.string()), sandbox::describe(outcome),
                                printable_line(shortened(trim(outcome.output), 200))));
  }
  write_file(folder / "listing", outcome.output);
  toolchain::cache::store(key, {folder / "listing"});
  return outcome.output;
}

template <class Number>
Number number_at(std::string_view text, int base) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

}  // namespace

Disassembly read_disassembly(std::string_view output) {
  Disassembly functions;
  std::vector<MachineLine>* code = nullptr;
  int ptx_line = 0;
  std::string label;  // Of the next instruction.
  for (const std::string& whole : split_lines(output)) {
    const std::string_view line = trim(whole);
    if (line.starts_with(kCodeSection) && line.ends_with(':')) {
      code = &functions[std::string(line.substr(kCodeSection.size(), line.size() - kCodeSection.size() - 1))];
      ptx_line = 0;
    } else if (line.starts_with('$') && line.ends_with(':')) {
      ptx_line = 0;  // A function that was placed within this one.
    } else if (line.starts_with("//## File ")) {
      ptx_line = number_at<int>(line.substr(line.rfind(' ') + 1), 10);
    } else if (const size_t end = line.find("*/"); code && line.starts_with("/*") && end != std::string_view::npos) {
      const std::string_view text = trim(line.substr(end + 2, line.rfind(';') - end - 2));
      // A function ends in a branch to itself and then NOPs, which never run.
      if (text == warplab::format("BRA `({})", label)) ptx_line = 0;
      if (ptx_line > 0) code->push_back({number_at<uint32_t>(line.substr(2), 16), ptx_line, std::string(text)});
      label.clear();
    } else if (line.ends_with(':')) {
      label = line.substr(0, line.size() - 1);
    }
  }
  return functions;
}

Disassembly disassemble(sass::Bytes cubin, const std::set<std::string>& functions) {
  const std::vector<std::string> symbols = symbol_numbers(cubin, functions);
  if (symbols.empty()) return {};
  const std::string_view bytes(reinterpret_cast<const char*>(cubin.data()), cubin.size());
  return read_disassembly(run_nvdisasm(find_nvdisasm(), bytes, join(symbols, ",")));
}

}  // namespace warplab::listing
