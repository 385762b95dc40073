#include "grader/grading/code_rules.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/grading/evidence.hpp"
#include "grader/ptx/parser.hpp"

namespace warplab::grading {
namespace {

using RuleNames = std::vector<std::string>;

std::string any_of_these(RuleNames names) {
  for (std::string& name : names) name = warplab::format("`{}`", name);
  return listed(names, "or");
}

/// A rule names a header, or a folder that it is in.
const toolchain::Include* find_include(const std::vector<toolchain::Include>& includes, const RuleNames& rules,
                                       const std::string& but_for_file) {
  for (const toolchain::Include& include : includes) {
    const std::string path = warplab::format("/{}/", include.header);
    const auto names_it = [&](const std::string& rule) { return contains(path, warplab::format("/{}/", rule)); };
    if (include.file != but_for_file && std::any_of(rules.begin(), rules.end(), names_it)) return &include;
  }
  return nullptr;
}

/// A rule is an opcode, and modifiers that it must have.
bool is_named(const ptx::Instruction& instruction, const RuleNames& rules) {
  return std::any_of(rules.begin(), rules.end(), [&](const std::string& rule) {
    if (!rule.starts_with(instruction.opcode)) return false;
    const RuleNames words = split(rule, '.');
    return words.front() == instruction.opcode &&
           std::all_of(words.begin() + 1, words.end(), [&](const std::string& word) { return instruction.has(word); });
  });
}

struct InstructionUse {
  std::string spelling;
  device::SourceLine where;
};

/// The first instruction that the rules name, in a kernel that was launched and on a line that ran.
std::optional<InstructionUse> find_instruction(const ptx::Module& module, const LinesRun& lines_run,
                                               const RuleNames& rules) {
  for (uint32_t kernel = 0; kernel < module.functions.size(); ++kernel) {
    const auto lines = lines_run.find(module.functions[kernel].name);
    if (lines == lines_run.end()) continue;
    for (const uint32_t function : ptx::reachable_functions(module, kernel)) {
      for (const ptx::Instruction& instruction : module.functions[function].body) {
        if (!is_named(instruction, rules)) continue;
        const auto file = module.files.find(instruction.where.file);
        const device::SourceLine where{file == module.files.end() ? "" : file->second, instruction.where.line};
        if (where.line == 0 || lines->second.empty() || lines->second.contains({where.file, where.line})) {
          return InstructionUse{instruction.spelling(), where};
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<BrokenRule> lacking_instruction(const ptx::Module& module, const Evidence& evidence,
                                              const RuleNames& needed) {
  const std::string lack = warplab::format("kernel ran {}, which the lab asks for.", any_of_these(needed));
  for (const CountedCase& call : evidence.counted) {
    LinesRun lines;
    add_lines_run(lines, call.launches);
    if (find_instruction(module, lines, needed)) continue;
    return BrokenRule{warplab::format("With {}: no {}", call.name, lack),
                      call.launches.empty() ? device::SourceLine{} : call.launches.front()->kernel.where};
  }
  if (find_instruction(module, evidence.lines_run, needed)) return std::nullopt;
  return BrokenRule{"No " + lack};
}

std::optional<BrokenRule> first_broken(const course::Lab& lab, const course::CodeRules& rules,
                                       const toolchain::Compiled& compiled, const Evidence& evidence) {
  // What the lab's own header includes is not the student's doing.
  if (const toolchain::Include* found =
          find_include(compiled.includes, rules.barred_headers, lab.header().filename())) {
    return BrokenRule{warplab::format("The file brings in <{}>, and the lab bars {}.", printable_line(found->header),
                                      any_of_these(rules.barred_headers)),
                      {found->file, found->line},
                      true};
  }
  const ptx::Module module = rules.on_instructions() ? ptx::parse(compiled.ptx) : ptx::Module{};
  if (const auto use = find_instruction(module, evidence.lines_run, rules.barred_instructions)) {
    return BrokenRule{warplab::format("A kernel runs the instruction `{}`, and the lab bars {}.",
                                      printable_line(use->spelling), any_of_these(rules.barred_instructions)),
                      use->where, true};
  }
  if (!rules.needed_headers.empty() && find_include(compiled.includes, rules.needed_headers, "/") == nullptr) {
    return BrokenRule{
        warplab::format("The file does not include {}, which the lab asks for.", any_of_these(rules.needed_headers))};
  }
  return rules.needed_instructions.empty() ? std::nullopt
                                           : lacking_instruction(module, evidence, rules.needed_instructions);
}

}  // namespace

void add_lines_run(LinesRun& lines, const record::Launches& launches) {
  for (const record::FoldedLaunch& launch : record::fold(launches)) {
    auto& of_kernel = lines[launch.record->kernel.mangled];
    for (const device::LineCost& line : launch.record->report.lines)
      of_kernel.emplace(line.where.file, line.where.line);
  }
}

std::map<std::string, BrokenRule> broken_rules(const course::Lab& lab, const toolchain::Compiled& compiled,
                                               const Evidence& evidence) {
  std::map<std::string, BrokenRule> broken;
  for (const course::Check& check : lab.checks) {
    if (std::optional<BrokenRule> rule = first_broken(lab, check.rules, compiled, evidence))
      broken[check.id] = std::move(*rule);
  }
  return broken;
}

std::string kept_rules(const course::CodeRules& rules) {
  std::vector<std::string> kept;
  const auto add = [&](const char* verb, const RuleNames& names) {
    if (!names.empty()) kept.push_back(verb + any_of_these(names));
  };
  add("includes ", rules.needed_headers);
  add("runs ", rules.needed_instructions);
  add("does not include ", rules.barred_headers);
  add("does not run ", rules.barred_instructions);
  return join(kept, ", and ");
}

}  // namespace warplab::grading
