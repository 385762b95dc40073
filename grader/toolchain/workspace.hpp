#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/sandbox/process.hpp"
#include "grader/toolchain/compile.hpp"

namespace warplab::toolchain {

/// How one run of nvcc reads the source. compile.cpp says why there is more than one way.
struct Dialect {
  int standard = 17;  ///< Of C++, unless the options name one.
  bool extended_lambdas = false;
  bool special_functions = false;  ///< The Bessel functions and their like in <cmath>, and the headers that they need.
};

/// A scratch folder laid out for one run of nvcc. nvcc passes paths through a shell, and they end up in what it writes,
/// so it sees only short plain names: the source is copied in, and the user's folders are reached through links.
class Workspace {
 public:
  Workspace(const Source& source, const CompileOptions& options);

  sandbox::Outcome run_nvcc(Dialect dialect) const;

  /// After a run, the files outside the workspace that it read, by their real paths.
  std::vector<fs::path> outside_headers() const;

  /// What was said, with the workspace's paths replaced by `SourceFile::name`s.
  std::string with_plain_names(std::string_view text) const;

  /// After a successful run, the files of a cache entry: code.o, code.cubin, code.ptx, messages, symbols, headers.
  std::vector<fs::path> collect(const sandbox::Outcome& outcome) const;

 private:
  std::string link_to(const fs::path& folder);
  void add_flags();
  std::optional<CompileLimits> limits() const;

  const Source& source_;
  const CompileOptions& options_;
  ScratchDirectory folder_;
  std::vector<std::string> flags_;
  /// From a link's name to the folder that it stands for.
  std::map<std::string, fs::path> links_;
};

/// The source, its helpers and the given headers: what is copied into a workspace.
std::vector<SourceFile> staged_files(const Source& source, const CompileOptions& options);

}  // namespace warplab::toolchain
