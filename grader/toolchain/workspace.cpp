#include "grader/toolchain/workspace.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/toolchain/includes.hpp"
#include "grader/toolchain/tool.hpp"

namespace warplab::toolchain {
namespace {

/// For what nvcc writes, apart from the sources.
const fs::path output_folder = ".out";
/// Searched before the system's headers. It is copied in, as a confined compiler cannot read warplab's own files.
const fs::path system_overrides = output_folder / "include";

/// One line of the host compiler's @file.
std::string as_response(std::string_view flag) {
  std::string line;
  for (const char c : flag) line += {'\\', c};
  return line + '\n';
}

/// Whether it holds a toolkit's headers. They are not the user's own, and those of nvcc's own toolkit must win.
bool has_cuda_headers(const fs::path& folder) {
  return present(folder / "cuda_runtime_api.h") ||
         (folder.filename() == "cccl" && has_cuda_headers(folder.parent_path()));
}

}  // namespace

std::vector<SourceFile> staged_files(const Source& source, const CompileOptions& options) {
  std::vector<SourceFile> files{source.main};
  // The user's own program reads its headers where they are, so that they can include what lies around them.
  for (const SourceFile& helper : source.helpers) {
    const auto replaces = [&](const SourceFile& header) { return header.name == helper.name; };
    if (options.confined && std::none_of(options.headers.begin(), options.headers.end(), replaces)) {
      files.push_back(helper);
    }
  }
  files.insert(files.end(), options.headers.begin(), options.headers.end());
  return files;
}

Workspace::Workspace(const Source& source, const CompileOptions& options) : source_(source), options_(options) {
  fs::create_directory(folder_ / output_folder);
  for (const SourceFile& file : staged_files(source, options)) write_file(folder_ / file.name, file.text);
  const fs::path header = "bits/mathcalls.h";
  write_file(folder_ / system_overrides / header, read_file(layout::data() / "grader/toolchain/include" / header));
  // The compiler's wheels come without cuBLAS.
  if (const fs::path blas = "cublas_v2.h"; !present(toolkit().include / blas)) {
    write_file(folder_ / system_overrides / blas, read_file(layout::data() / "grader/standin/include" / blas));
  }
  add_flags();
}

std::string Workspace::link_to(const fs::path& folder) {
  std::string name = warplab::format(".folder{}", links_.size());
  std::error_code ignored;
  links_[name] = fs::weakly_canonical(fs::absolute(folder), ignored);
  fs::create_directory_symlink(links_[name], folder_ / name);
  return name;
}

void Workspace::add_flags() {
  std::string definitions;
  if (options_.confined) {
    // A section for each function lets the linker drop a left-over `main`.
    flags_ = {"-Xcompiler", "-iquote.,-ffunction-sections"};
    if (!options_.headers.empty()) flags_.emplace_back("-I.");
  } else {
    const std::string beside = link_to(source_.directory);
    // -g1 and the file's real folder are for first_own_line.
    definitions = as_response("-fdebug-prefix-map=" + folder_.path().string() + '=' + source_.directory.string());
    flags_ = {"-Xcompiler", warplab::format("-g1,-iquote{0},-fmacro-prefix-map={0}/=", beside)};
  }
  for (size_t i = 0; i < options_.flags.size(); ++i) {
    std::string flag = options_.flags[i];
    if ((flag == "-I" || flag == "-D") && i + 1 < options_.flags.size()) flag += options_.flags[++i];
    if (flag.starts_with("-I") && has_cuda_headers(flag.substr(2))) {
      definitions += as_response("-idirafter" + fs::absolute(flag.substr(2)).string());
      continue;
    }
    if (flag.starts_with("-I")) flag = "-I" + link_to(flag.substr(2));
    if (flag.starts_with("-D")) {
      definitions += as_response(flag);
    } else {
      flags_.push_back(flag);
    }
  }
  if (definitions.empty()) return;
  // Around nvcc, which would split them at commas and let its shell expand them.
  write_file(folder_ / output_folder / "definitions", definitions);
  flags_.insert(flags_.end(), {"-Xcompiler", "@" + (output_folder / "definitions").string()});
}

std::optional<CompileLimits> Workspace::limits() const {
  return options_.confined ? std::optional(options_.limits) : std::nullopt;
}

sandbox::Outcome Workspace::run_nvcc(Dialect dialect) const {
  std::vector<std::string> arguments{toolkit().nvcc, "-ccbin", toolkit().host_compiler, "-c", "-cudart", "none"};
  const auto add = [&](std::initializer_list<std::string> words) { arguments.insert(arguments.end(), words); };
  add({warplab::format("-arch=sm_{}", options_.architecture), "-Wno-deprecated-gpu-targets"});
  add({"-isystem", system_overrides, "-o", output_folder / "code.o"});
  if (options_.language == Language::cuda) {
    add({"-lineinfo", "-Xptxas", "-v", "--keep", "--keep-dir", output_folder});
    if (options_.relocatable) add({"-rdc=true"});
  }
  if (!options_.confined) add({"-MD", "-MF", output_folder / "rule"});
  const auto names_standard = [](const std::string& flag) {
    return flag.starts_with("-std") || flag.starts_with("--std") || flag.starts_with("-Xcompiler=-std");
  };
  if (options_.language != Language::c && std::none_of(flags_.begin(), flags_.end(), names_standard)) {
    // 3012 deprecates `+=` on a volatile, which every textbook's reduction has and C++23 took back.
    add({warplab::format("-std=c++{}", dialect.standard), "-diag-suppress", "3012", "-Xcompiler", "-Wno-volatile"});
  }
  add({"--expt-relaxed-constexpr"});
  if (dialect.extended_lambdas) add({"--extended-lambda"});
  if (!dialect.special_functions) add({"-D_GLIBCXX_BITS_SPECFUN_H"});
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  add({source_.main.name});
  return run_tool(std::move(arguments), folder_.path(), limits());
}

std::vector<fs::path> Workspace::outside_headers() const {
  std::vector<fs::path> headers;
  if (!fs::exists(folder_ / output_folder / "rule")) return headers;
  for (const fs::path& header : own_headers(folder_ / output_folder / "rule", folder_.path())) {
    // The links are followed, but a header that is itself a link stays one: it may be pointed elsewhere tomorrow.
    const fs::path relative =
        header.native().substr(std::min(header.native().size(), folder_.path().native().size() + 1));
    const auto link = relative.empty() ? links_.end() : links_.find(*relative.begin());
    if (link != links_.end() && header.native().starts_with(folder_.path().native())) {
      headers.push_back(link->second / relative.native().substr(link->first.size() + 1));
    } else if (!is_within(header, folder_.path())) {
      headers.push_back(header);
    }
  }
  return headers;
}

std::string Workspace::with_plain_names(std::string_view text) const {
  const std::string prefix = folder_.path().string() + '/';
  std::string plain = replace_all(replace_all(text, prefix + "./", ""), prefix, "");
  for (const auto& [name, folder] : links_) {
    const fs::path relative = folder.lexically_relative(source_.directory);
    const std::string link = name + '/';
    plain = replace_all(plain, link, relative == "." ? "" : relative.string() + '/');
  }
  return plain;
}

std::vector<fs::path> Workspace::collect(const sandbox::Outcome& outcome) const {
  const fs::path out = folder_ / output_folder;
  const std::string stem = fs::path(source_.main.name).stem();
  std::vector<fs::path> files = {out / "code.o", out / "messages", out / "symbols", out / "headers"};
  if (options_.language == Language::cuda) {
    const fs::path cubin = out / warplab::format("{}.sm_{}.cubin", stem, options_.architecture);
    if (!fs::exists(cubin))
      throw Error("nvcc wrote no device code. Leave out options that change its output or -arch.");
    fs::rename(cubin, files.emplace_back(out / "code.cubin"));
    write_file(files.emplace_back(out / "code.ptx"), with_plain_names(read_file(out / (stem + ".ptx"))));
  }
  write_file(out / "messages", with_plain_names(outcome.output));

  const std::vector<fs::path> headers = outside_headers();
  write_file(out / "headers", join({headers.begin(), headers.end()}, "\n"));
  // With a target named, nm loads no plugins, which can take it longer than the linker takes.
  const std::string list_symbols =
      "nm -P --target=elf64-little --extern-only --defined-only " + (output_folder / "code.o").string();
  const sandbox::Outcome symbols = run_tool({"/bin/sh", "-c", list_symbols}, folder_.path(), limits());
  if (symbols.shell_status() > 128) throw_cut_short("compiler", symbols);
  write_file(out / "symbols", symbols.output);
  if (options_.list_includes) {
    // The file is preprocessed twice: for the device, and for the host.
    write_file(
        files.emplace_back(out / "markers"),
        with_plain_names(line_markers(read_file(out / (stem + ".cpp1.ii")) + read_file(out / (stem + ".cpp4.ii")))));
  }
  return files;
}

}  // namespace warplab::toolchain
