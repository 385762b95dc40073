#include "grader/toolchain/nvcc_output.hpp"

#include <cctype>
#include <charconv>

#include "common/text.hpp"

namespace warplab::toolchain {
namespace {

constexpr size_t max_message_bytes = 32'000;

int to_number(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

/// 24, for "Used 24 registers" and " registers".
void read_figure(std::string_view line, std::string_view unit, int& figure) {
  const size_t end = line.find(unit);
  if (end == std::string_view::npos || end == 0) return;
  const size_t start = line.find_last_not_of("0123456789", end - 1) + 1;
  figure = to_number(line.substr(start, end - start));
}

bool is_report(std::string_view line) {
  return line.starts_with("ptxas info") || contains(line, " bytes stack frame, ");
}

/// A place is "x.cu(7)" from nvcc's front end and "x.cu:7" from the host compiler.
std::string with_own_paths(std::string_view line, const std::vector<SourceFile>& files) {
  for (const SourceFile& file : files) {
    for (size_t at = line.find(file.name); at != std::string_view::npos; at = line.find(file.name, at + 1)) {
      const std::string_view before = line.substr(0, at);
      const std::string_view after = line.substr(at + file.name.size());
      const bool is_place =
          (before.empty() || before.ends_with(" from ")) && (after.starts_with('(') || after.starts_with(':'));
      if (is_place || before.ends_with(" compilation of \"") ||
          (before.ends_with(" of ") && contains(before, " line "))) {
        return std::string(before) + file.path + std::string(after);
      }
    }
  }
  return std::string(line);
}

Diagnostic split_place(std::string_view place, std::string_view text) {
  for (size_t at = 0; at + 1 < place.size(); ++at) {
    if ((place[at] == '(' || place[at] == ':') && std::isdigit(static_cast<unsigned char>(place[at + 1])) != 0) {
      return {std::string(place.substr(0, at)), to_number(place.substr(at + 1)), std::string(trim(text))};
    }
  }
  return {.text = std::string(trim(text))};
}

}  // namespace

std::vector<KernelResources> kernel_resources(std::string_view output) {
  std::vector<KernelResources> kernels;
  // A device function's figures follow its kernel's, in the same words.
  bool in_kernel = false;
  for (const std::string& line : split_lines(output)) {
    if (!is_report(line)) continue;
    if (contains(line, "Compiling entry function '")) kernels.push_back({.name = split(line, '\'')[1]});
    if (kernels.empty()) continue;
    KernelResources& kernel = kernels.back();
    if (contains(line, "Function properties for ")) in_kernel = line.ends_with(' ' + kernel.name);
    if (in_kernel) {
      read_figure(line, " bytes stack frame", kernel.stack_bytes);
      read_figure(line, " bytes spill stores", kernel.spill_store_bytes);
      read_figure(line, " bytes spill loads", kernel.spill_load_bytes);
    }
    read_figure(line, " registers", kernel.registers);
    read_figure(line, " barriers", kernel.barriers);
    read_figure(line, " bytes smem", kernel.shared_bytes);
  }
  return kernels;
}

std::vector<KernelResources> linked_resources(std::string_view output, int architecture) {
  // From Hopper on nvlink adds what the driver sets aside in each block, unless the kernel has no shared memory.
  const int reserved = architecture >= 90 ? 1024 : 0;
  std::vector<KernelResources> kernels;
  for (const std::string& line : split_lines(output)) {
    if (contains(line, "Function properties for '")) kernels.push_back({.name = split(line, '\'')[1]});
    if (kernels.empty() || !contains(line, " registers, ")) continue;
    KernelResources& kernel = kernels.back();
    read_figure(line, " registers", kernel.registers);
    read_figure(line, " barriers", kernel.barriers);
    read_figure(line, " stack", kernel.stack_bytes);
    read_figure(line, " bytes smem", kernel.shared_bytes);
    if (kernel.shared_bytes >= reserved) kernel.shared_bytes -= reserved;
  }
  return kernels;
}

std::string messages_for_user(std::string_view output, const std::vector<SourceFile>& files) {
  std::string messages;
  for (const std::string& line : split_lines(output)) {
    if (messages.size() > max_message_bytes) return messages + "(further messages left out)\n";
    if (!is_report(line)) messages += with_own_paths(printable(shortened(line, 2000)), files) + '\n';
  }
  return trim(messages).empty() ? "" : messages;
}

std::vector<Diagnostic> errors_in(std::string_view output) {
  std::vector<Diagnostic> errors;
  for (const std::string& line : split_lines(output)) {
    // Quoted source is indented, and so is the list that an error may end by announcing.
    if (line.starts_with(' ') && !errors.empty() && errors.back().text.ends_with(':'))
      errors.back().text += " " + std::string(trim(line));
    if (line.starts_with(' ')) continue;
    // The optimiser's errors have no place before them.
    if (lower_case(line).starts_with("error")) {
      errors.push_back({.text = std::string(trim(std::string_view(line).substr(line.find(':') + 1)))});
      continue;
    }
    for (const std::string_view mark : {": error", ": fatal error", ": catastrophic error", ": Error", "; error",
                                        "ptxas error", "ptxas fatal", "nvcc error"}) {
      const size_t at = line.find(mark);
      const size_t colon = at == std::string::npos ? at : line.find(':', at + mark.size());
      if (colon == std::string::npos) continue;
      errors.push_back(split_place(std::string_view(line).substr(0, at), std::string_view(line).substr(colon + 1)));
      break;
    }
  }
  return errors;
}

}  // namespace warplab::toolchain
