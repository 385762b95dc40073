#pragma once

#include <string>
#include <vector>

#include "grader/device/launch_report.hpp"

namespace warplab::report {

/// The user's files, for quoting. All that comes out of here is printable.
class Sources {
 public:
  struct File {
    std::string name;   ///< As a SourceLine has it.
    std::string label;  ///< As the user knows it, without folders if it is the main file.
    std::vector<std::string> lines;
  };

  /// From anything with a `name` and a `text`, the main file first. `path` is the main file's, as the user gave it.
  template <class Files>
  Sources(const Files& files, const std::string& path) {
    for (const auto& file : files) add(file.name, file.text, path);
  }

  const std::vector<File>& files() const { return files_; }
  const File* find(const std::string& name) const;
  bool in_main_file(const device::SourceLine& where) const;

  std::string label(const std::string& name) const;
  /// "transpose.cu:7", or nothing if the line is unknown.
  std::string place(const device::SourceLine& where) const;
  /// The line without its indentation, or nothing.
  std::string quote(const device::SourceLine& where) const;

 private:
  void add(const std::string& name, const std::string& text, const std::string& main_path);

  std::vector<File> files_;
};

}  // namespace warplab::report
