#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/classroom/downloads/archive.hpp"

namespace warplab::classroom {

/// A set of files being put together for export.
class Bundle {
 public:
  void add(const std::string& path, std::string_view bytes, bool executable = false);

  /// Adds grader/classroom/bundles/`name` under `prefix`, with each @KEY@ replaced by its value. A name that starts
  /// with "dot-" gets a dot instead, and a file that starts with "#!" is executable.
  void add_templates(const std::string& name, const std::string& prefix,
                     const std::map<std::string, std::string>& values);

  void add_folder(const std::string& prefix, const Bundle& inner);

  /// Adds all of `inner` as one zip or tar archive.
  void add_archive(const std::string& path, const Bundle& inner);

  /// As an archive if the name ends in .zip or .tar, and otherwise as a folder. Unless `overwrite` is set, throws an
  /// Error, having written nothing, if that would change a file that is there.
  void write(const fs::path& out, bool overwrite) const;

 private:
  std::vector<Packed> files() const;

  ScratchDirectory root_;
};

}  // namespace warplab::classroom
