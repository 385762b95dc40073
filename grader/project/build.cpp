#include "grader/project/build.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/project/parts.hpp"

namespace warplab::project {
namespace {

/// "scale" for "float demo::scale<3>(float)", and "Grid" for "vtable for demo::Grid".
std::string identifier_in(const std::string& symbol) {
  const std::string name = symbol.substr(0, symbol.find_first_of("(<["));
  return name.substr(name.find_last_of(": ~") + 1);
}

class Builder {
 public:
  Builder(const Plan& plan, const BuildOptions& options) : plan_(plan), options_(options) {}

  host::Program run() {
    const auto stand_in = std::async(std::launch::async, host::stand_in_for_main).share();
    std::vector<const File*> files;
    files.reserve(plan_.files.size());
    for (const File& file : plan_.files) files.push_back(&file);
    for (Part& part : compile_all(files)) take(std::move(part));
    while (true) {
      host::Program program = link_parts(parts_, plan_, options_.architecture, stand_in.get());
      if (!program.linked.problem) return program;
      if (program.unsupported.empty() && take_spares(program.linked.undefined)) continue;
      throw Error(program.unsupported.empty() ? explain(program.linked, *program.linked.problem) : program.unsupported);
    }
  }

 private:
  Part compile_one(const File& file) const {
    toolchain::Source source = toolchain::read_source(file.path);
    const toolchain::Language language = file.flags.language.value_or(toolchain::Language::cuda);
    if (language != toolchain::Language::cuda) {
      source.main.name = fs::path(source.main.name).replace_extension(language == toolchain::Language::c ? "c" : "cpp");
    }
    // Among others, an empty file is no mistake.
    if (plan_.files.size() + plan_.spares.size() > 1 && !source.main.text.empty()) source.problem.reset();
    return {&file, source.directory,
            toolchain::compile(source, {.architecture = options_.architecture,
                                        .confined = false,
                                        .flags = file.flags.compile,
                                        .language = language,
                                        .relocatable = file.flags.relocatable})};
  }

  std::vector<Part> compile_all(const std::vector<const File*>& files) const {
    if (files.empty()) return {};
    options_.on_stage("Compiling " +
                      (files.size() == 1 ? printable_line(files[0]->path.string()) : counted(files.size(), "file")));
    std::vector<Part> parts(files.size());
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t i = next++; i < files.size(); i = next++) parts[i] = compile_one(*files[i]);
    };
    std::vector<std::future<void>> workers(std::min<size_t>(options_.cores, files.size()));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) worker.get();
    options_.on_stage("");
    return parts;
  }

  void take(Part part) {
    options_.on_compiler_output(part.compiled.messages);
    if (const auto& problem = part.compiled.problem) throw Error(problem->message);
    parts_.push_back(std::move(part));
  }

  bool is_taken(const File& file) const {
    return std::ranges::any_of(parts_, [&](const Part& part) { return part.file->path == file.path; });
  }

  void compile_spares(const std::function<bool(const std::string& text)>& promising) {
    std::vector<const File*> files;
    for (const File& file : plan_.spares) {
      if (spares_.contains(&file) || is_taken(file)) continue;
      const std::optional<std::string> text = read_file_if_present(file.path);
      if (text && promising(*text)) files.push_back(&file);
    }
    for (Part& part : compile_all(files)) spares_.emplace(part.file, std::move(part));
  }

  /// As a linker takes from an archive. False if no compiled spare defines it.
  bool take_definition(const std::string& symbol) {
    const Part* found = nullptr;
    for (const auto& [file, part] : spares_) {
      if (!part.defines(symbol)) continue;
      if (is_taken(*file)) return false;
      if (found != nullptr && found->file->target != file->target && found->file->path != file->path) {
        throw Error(warplab::format("{} is defined both in {} and in {}. Say which the program uses: add --target {}",
                                    symbol, printable_line(found->file->path.string()),
                                    printable_line(file->path.string()), printable_line(shell_quoted(file->target))));
      }
      if (found == nullptr) found = &part;
    }
    if (found != nullptr) take(*found);
    return found != nullptr;
  }

  /// A project may hold far more than this program uses, so the files that mention a missing name are tried first.
  bool take_spares(const std::vector<std::string>& undefined) {
    if (undefined.empty() || std::ranges::count(undefined, "main") > 0) return false;
    const auto mentions_one = [&](const std::string& text) {
      return std::ranges::any_of(undefined, [&](const auto& symbol) { return contains(text, identifier_in(symbol)); });
    };
    for (const bool all : {false, true}) {
      compile_spares([&](const std::string& text) { return all || mentions_one(text); });
      bool taken = false;
      for (const std::string& symbol : undefined) taken |= take_definition(symbol);
      if (taken) return true;
      for (const auto& [file, part] : spares_) {
        if (!all && part.compiled.problem && mentions_one(part.compiled.files.front().text)) take(part);
      }
    }
    return false;
  }

  std::string explain(const toolchain::Linked& linked, const toolchain::Problem& problem) const {
    if (std::ranges::count(linked.undefined, "main") > 0) {
      const std::string files = parts_.size() == 1 ? parts_[0].compiled.files.front().path + " has no main()."
                                                   : "None of the files has a main().";
      return files + " `profile` runs a whole program; for a lab, use `warplab check`.";
    }
    if (!linked.repeated.empty()) {
      std::vector<std::string> paths;
      for (const Part& part : parts_) {
        if (part.defines(linked.repeated.front())) paths.push_back(part.compiled.files.front().path);
      }
      if (paths.size() > 1) {
        return warplab::format(
            "{} each define {}. Name the files of one program, and leave out any that another "
            "#includes.",
            listed(paths), linked.repeated.front());
      }
    }
    if (linked.undefined.empty()) return linked.messages + problem.message;
    if (linked.messages.empty()) return problem.message;
    return problem.message + (plan_.files.front().target.empty()
                                  ? " Name the program's other files too, or add a library with -l."
                                  : " A compile_commands.json does not name the libraries to link: add them with -l.");
  }

  const Plan& plan_;
  const BuildOptions& options_;
  std::vector<Part> parts_;
  std::map<const File*, Part> spares_;  ///< Those compiled so far, in the plan's order.
};

}  // namespace

host::Program build(const Plan& plan, const BuildOptions& options) { return Builder(plan, options).run(); }

}  // namespace warplab::project
