#include "grader/toolchain/compile.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/advice.hpp"
#include "grader/toolchain/cache.hpp"
#include "grader/toolchain/includes.hpp"
#include "grader/toolchain/nvcc_output.hpp"
#include "grader/toolchain/tool.hpp"
#include "grader/toolchain/workspace.hpp"

namespace warplab::toolchain {
namespace {

std::string cache_key(const Source& source, const CompileOptions& options) {
  std::vector<std::string> parts{"nvcc", std::to_string(options.architecture), join(options.flags, "\n")};
  if (options.list_includes) parts.emplace_back("includes");
  if (options.relocatable) parts.emplace_back("relocatable");
  if (options.language != Language::cuda) parts.emplace_back(options.language == Language::c ? "c" : "c++");
  if (options.confined) {
    // What was built under a weaker guard may hold what a stronger one hides.
    parts.push_back(sandbox::name(sandbox::file_guard(toolkit().directories)));
  } else {
    parts.insert(parts.end(), {source.directory, options.flags.empty() ? fs::path() : fs::current_path()});
    // A new header beside the file takes the place of one that was found elsewhere.
    for (const SourceFile& helper : source.helpers) parts.push_back(helper.name);
  }
  for (const SourceFile& file : staged_files(source, options)) parts.insert(parts.end(), {file.name, file.text});
  return cache::key(parts);
}

std::vector<SourceFile> own_files(const Source& source, const CompileOptions& options,
                                  const std::vector<fs::path>& outside_headers) {
  std::vector<SourceFile> files = staged_files(source, options);
  for (const fs::path& header : outside_headers) {
    const fs::path name = header.lexically_normal().lexically_relative(source.directory);
    const auto same = [&](const SourceFile& file) { return file.name == name; };
    if (std::any_of(files.begin(), files.end(), same)) continue;
    const fs::path shown = (fs::path(source.main.path).parent_path() / name).lexically_normal();
    files.push_back(
        {name, printable_line(shown.string()), decode_text(read_file_if_present(header).value_or("")).value_or("")});
  }
  return files;
}

/// PTX writes each byte outside ASCII as three octal digits.
std::string without_octal_escapes(std::string text) {
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    const std::string digits = text.substr(at + 1, 3);
    if (digits.size() != 3 || digits.find_first_not_of("01234567") != std::string::npos) continue;
    text.replace(at, 4, 1, static_cast<char>(std::stoi(digits, nullptr, 8)));
  }
  return text;
}

/// Gives each of the user's files one spelling, its `name`, however it was included.
std::string with_file_names(const std::string& ptx, const Source& source, const std::vector<SourceFile>& files) {
  constexpr std::string_view directive = "\n\t.file\t";
  std::string result;
  size_t done = 0;
  for (size_t at = ptx.find(directive); at != std::string::npos; at = ptx.find(directive, at + 1)) {
    const size_t start = ptx.find('"', at) + 1;
    const size_t end = ptx.find('"', start);
    if (start <= done || end == std::string::npos) break;
    const fs::path name = (source.directory / without_octal_escapes(ptx.substr(start, end - start)))
                              .lexically_normal()
                              .lexically_relative(source.directory);
    if (std::none_of(files.begin(), files.end(), [&](const SourceFile& file) { return file.name == name; })) continue;
    result.append(ptx, done, start - done).append(name);
    done = end;
  }
  return result.append(ptx, done);
}

Compiled load(const fs::path& entry, const Source& source, const CompileOptions& options) {
  const std::string output = read_file(entry / "messages");
  const std::vector<std::string> headers = split_lines(read_file(entry / "headers"));
  Compiled compiled{.object = entry / "code.o",
                    .cubin = options.language == Language::cuda ? entry / "code.cubin" : fs::path(),
                    .kernels = kernel_resources(output),
                    .files = own_files(source, options, {headers.begin(), headers.end()})};
  compiled.messages = messages_for_user(output, compiled.files);
  if (options.language == Language::cuda)
    compiled.ptx = with_file_names(read_file(entry / "code.ptx"), source, compiled.files);
  for (const std::string& line : split_lines(read_file(entry / "symbols"))) {
    const std::vector<std::string> fields = split(line, ' ');
    compiled.symbols.push_back(printable_line(demangle(fields[0])));
    if (fields.size() < 2 || (fields[1] != "T" && fields[1] != "W") || contains(fields[0], "__device_stub")) continue;
    compiled.functions.push_back(compiled.symbols.back());
  }
  if (options.list_includes) compiled.includes = includes_in(read_file(entry / "markers"), compiled.files);
  return compiled;
}

/// What nvcc found wrong with its input, as against what happened to nvcc. A step that is killed may say nothing.
std::vector<Diagnostic> faults_found(const sandbox::Outcome& outcome) {
  std::vector<Diagnostic> errors = errors_in(outcome.output);
  std::erase_if(errors, [](const Diagnostic& error) { return error.line == 0 && tells_of_a_signal(error.text); });
  return errors;
}

/// The language is C++20 with extended lambdas and relaxed constexpr, but most files are compiled faster than that
/// would be. Extended lambdas double nvcc's time, and a part of <cmath> that few need takes another third. So the first
/// try has neither, and is C++17. A file that only C++17 accepts, such as one with its own `lerp`, is still taken.
sandbox::Outcome run_in_some_dialect(const Workspace& workspace, const CompileOptions& options) {
  const auto settled = [&](const sandbox::Outcome& outcome) {
    return outcome.succeeded() || (options.confined && limit_reached(outcome, options.limits));
  };
  const auto wants_lambdas = [](const sandbox::Outcome& outcome) {
    return contains(outcome.output, "extended-lambda");
  };
  sandbox::Outcome quick = workspace.run_nvcc({});
  if (options.language == Language::c) return quick;
  // C++17 takes some of C++20 with a warning, which the student should not be shown.
  const bool newer = contains(quick.output, "C++20 feature") || contains(quick.output, "-std=c++20");
  if (settled(quick) && !(quick.succeeded() && newer)) return quick;

  Dialect dialect{.standard = 20, .extended_lambdas = wants_lambdas(quick), .special_functions = true};
  sandbox::Outcome full = workspace.run_nvcc(dialect);
  if (!settled(full) && !dialect.extended_lambdas && wants_lambdas(full)) {
    dialect.extended_lambdas = true;
    full = workspace.run_nvcc(dialect);
  }
  if (settled(full)) return full;

  // An error that both standards start with is a plain mistake.
  const std::vector<Diagnostic> before = faults_found(quick), after = faults_found(full);
  if (!before.empty() && !after.empty() && before.front() == after.front()) return full;
  dialect.standard = 17;
  sandbox::Outcome older = workspace.run_nvcc(dialect);
  return older.succeeded() || faults_found(older).size() < after.size() ? older : full;
}

/// Throws unless nvcc can compile a file that is known to be right, so that its own faults are not laid on a student.
void require_working_compiler(const CompileOptions& options) {
  const Source control{.main = {"control.cu", "control.cu", "__global__ void control() {}\n"}, .directory = "/"};
  const CompileOptions plain{.architecture = options.architecture, .confined = options.confined};
  const Workspace workspace(control, plain);
  const sandbox::Outcome outcome = workspace.run_nvcc({.special_functions = true});
  if (outcome.succeeded()) return;
  const Toolkit& kit = toolkit();
  throw Error(
      warplab::format("nvcc {} ({}) with {} cannot compile even an empty kernel for sm_{}. It {}:\n{}\n"
                      "WARPLAB_NVCC and WARPLAB_CXX choose other compilers.",
                      kit.version, kit.nvcc.string(), kit.host_compiler.string(), options.architecture,
                      sandbox::describe(outcome), printable(shortened(trim(outcome.output), 2000))));
}

Compiled explain_failure(const sandbox::Outcome& outcome, const Workspace& workspace, const Source& source,
                         const CompileOptions& options) {
  const std::string output = workspace.with_plain_names(outcome.output);
  Compiled failed{.files = own_files(source, options, workspace.outside_headers())};
  failed.messages = messages_for_user(output, failed.files);
  if (options.confined) failed.problem = limit_reached(outcome, options.limits);
  if (failed.problem) return failed;

  if (output.starts_with("nvcc fatal")) throw Error(printable(trim(output)));
  // An error placed in the user's own file shows that nvcc got through its headers, so the control can be spared.
  const std::vector<Diagnostic> errors = errors_in(output);
  const auto has_first_error = [&](const SourceFile& file) { return !errors.empty() && errors[0].file == file.name; };
  if (std::none_of(failed.files.begin(), failed.files.end(), has_first_error)) require_working_compiler(options);
  if (faults_found(outcome).empty()) throw_cut_short("compiler", outcome);
  failed.problem = explain_compile_errors(output, failed.files, options.confined);
  return failed;
}

}  // namespace

Compiled compile(const Source& source, const CompileOptions& options) {
  // The limits of a submission do not apply to the headers of the user's own program.
  if (source.problem && (options.confined || trim(source.main.text).empty())) {
    return {.problem = source.problem, .files = {source.main}};
  }
  const std::string key = cache_key(source, options);
  if (const auto entry = cache::find_with_headers(key)) {
    Compiled compiled = load(*entry, source, options);
    compiled.from_cache = true;
    return compiled;
  }

  const Workspace workspace(source, options);
  const auto started = fs::file_time_type::clock::now();
  const sandbox::Outcome outcome = run_in_some_dialect(workspace, options);
  if (!outcome.succeeded()) return explain_failure(outcome, workspace, source, options);
  return load(cache::store_with_headers(key, workspace.outside_headers(), workspace.collect(outcome), started), source,
              options);
}

}  // namespace warplab::toolchain
