#include "grader/grading/build.hpp"

#include <algorithm>
#include <future>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::grading {
namespace {

/// "tile::transpose(int*, int)" gives "transpose".
std::string bare_name(const std::string& function) {
  const std::string name = function.substr(0, function.find_first_of("(<"));
  return name.substr(name.find_last_of(": ") + 1);
}

/// The first line on which `name` is followed by a parenthesis, outside comments. 0 if there is none.
int line_naming(const std::string& name, const std::string& text) {
  int number = 0;
  for (const std::string& line : split_lines(text)) {
    ++number;
    const std::string code = " " + replace_all(line.substr(0, line.find("//")), " (", "(");
    if (contains(code, " " + name + "(")) return number;
  }
  return 0;
}

struct Definitions {
  std::vector<std::string> kernels, host;
};

Definitions definitions_in(const toolchain::Compiled& compiled) {
  Definitions found;
  for (const toolchain::KernelResources& kernel : compiled.kernels) found.kernels.push_back(demangle(kernel.name));
  for (const std::string& function : compiled.functions) {
    if (!function.starts_with("__") && std::count(found.kernels.begin(), found.kernels.end(), function) == 0) {
      found.host.push_back(function);
    }
  }
  return found;
}

std::optional<std::string> named(const std::string& name, const std::vector<std::string>& functions) {
  const auto found =
      std::find_if(functions.begin(), functions.end(), [&](const std::string& f) { return bare_name(f) == name; });
  return found == functions.end() ? std::nullopt : std::optional(*found);
}

/// What stands before the function's name in the lab's header. A mangled name does not say.
std::string returned_type(const course::Lab& lab, const std::string& header) {
  const int number = line_naming(lab.function, header);
  if (number == 0) return "void";
  const std::string line = replace_all(split_lines(header)[number - 1], "extern \"C\"", "");
  const std::string type(trim(line.substr(0, line.find(" " + lab.function))));
  return type.empty() || contains(type, "(") ? "void" : printable_line(type);
}

/// `wanted` and `found` are demangled, so one that has C linkage has no parameters.
std::string signature_advice(const std::string& returned, const std::string& wanted, const std::string& found) {
  if (!contains(found, "(")) {
    return warplab::format(
        "`{}` is declared `extern \"C\"`, so the lab cannot find it: it calls the C++ function `{} {}`. Delete "
        "`extern \"C\"` from it, or move it out of the `extern \"C\"` block.",
        found, returned, wanted);
  }
  if (contains(found.substr(0, found.find('(')), "::")) {
    return warplab::format("The lab calls `{} {}`, but the file defines `{}`. Move it out of its namespace or class.",
                           returned, wanted, found);
  }
  if (!contains(wanted, "(")) {
    return warplab::format("The lab calls `{}` as a C function. Put `extern \"C\"` before it, as the stub does.",
                           wanted);
  }
  return warplab::format(
      "The signature has changed: the lab calls `{} {}`, but the file defines `{}`. Restore it as the stub has it.",
      returned, wanted, found);
}

/// Throws Error if nvcc refuses the lab's header by itself, which no student could mend.
void require_sound_header(const course::Lab& lab, const toolchain::SourceFile& header, const cards::Card& card) {
  const toolchain::Source alone{.main = {"header.cu", "header.cu", warplab::format("#include \"{}\"\n", header.name)},
                                .directory = lab.folder};
  const toolchain::Compiled compiled =
      toolchain::compile(alone, {.architecture = card.compute_capability(), .headers = {header}});
  if (!compiled.problem) return;
  throw Error(warplab::format("{} does not compile with nvcc. This is a mistake in the lab, so there is no grade.\n{}",
                              printable_line(lab.header().string()), compiled.messages));
}

/// Why the lab's function cannot be called, if it cannot.
std::optional<toolchain::Problem> missing_function(const course::Lab& lab, const toolchain::Source& source,
                                                   const host::Program& program, const std::string& returned) {
  const Definitions defined = definitions_in(program.compiled);
  const std::optional<std::string> host = named(lab.function, defined.host);
  const int line = line_naming(lab.function, source.main.text);
  // This one links, since a kernel's launcher has the kernel's name.
  if (!host && named(lab.function, defined.kernels)) {
    return toolchain::Problem{
        warplab::format("`{}` is a kernel here, but the lab calls it as a host function. Give the kernel another "
                        "name, and launch it from `{}`, as the stub does.",
                        lab.function, lab.function),
        line};
  }
  const std::optional<std::string> wanted = named(lab.function, program.linked.undefined);
  if (!wanted) return std::nullopt;
  if (host) return toolchain::Problem{signature_advice(returned, *wanted, printable_line(*host)), line};
  std::vector<std::string> names;
  names.reserve(defined.host.size());
  for (const std::string& function : defined.host) names.push_back(bare_name(function));
  const std::optional<std::string> near = closest(lab.function, names);
  const std::string advice =
      near        ? warplab::format("It defines `{}`: rename that.", printable_line(*near))
      : line != 0 ? "It needs a body, and must not be static, inline, a template, `__device__` or in a namespace."
                  : warplab::format("Is this the file for the {} lab?", lab.name);
  return toolchain::Problem{warplab::format("The file does not define `{} {}`. {}", returned, *wanted, advice),
                            near ? line_naming(*near, source.main.text) : line};
}

}  // namespace

std::vector<SourceFile> sources_of(const toolchain::Source& source) {
  std::vector<SourceFile> files = {{source.main.name, source.main.text}};
  for (const toolchain::SourceFile& helper : source.helpers) files.push_back({helper.name, helper.text});
  return files;
}

Build build(const course::Lab& lab, const toolchain::Source& source, const cards::Card& card) {
  auto stand_in = std::async(std::launch::async, [&] { return host::stand_in_for_lab(lab.header(), lab.function); });
  const std::string header_name = lab.header().filename().string();
  const toolchain::SourceFile header{header_name, header_name, decode_text(read_file(lab.header())).value_or("")};
  const bool on_headers = std::any_of(lab.checks.begin(), lab.checks.end(),
                                      [](const course::Check& check) { return check.rules.on_headers(); });
  toolchain::Compiled compiled = toolchain::compile(
      source, {.architecture = card.compute_capability(), .headers = {header}, .list_includes = on_headers});

  Build built{.problem = compiled.problem, .messages = compiled.messages};
  if (built.problem) {
    if (built.problem->unsupported) throw Error(built.problem->message);
    if (contains(built.messages, header.name)) require_sound_header(lab, header, card);
    return built;
  }
  built.program = host::link_program(std::move(compiled), stand_in.get());
  built.problem = missing_function(lab, source, built.program, returned_type(lab, header.text));
  if (built.problem) return built;
  if (!built.program.unsupported.empty()) throw Error(built.program.unsupported);
  built.problem = built.program.linked.problem;
  if (built.problem) built.messages += built.program.linked.messages;
  return built;
}

}  // namespace warplab::grading
