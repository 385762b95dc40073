#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "common/descriptor.hpp"
#include "grader/sandbox/confinement.hpp"

namespace warplab::sandbox {

/// The files that a confined compiler sees, and each guard's way of saying so.
class FileView {
 public:
  explicit FileView(const Confinement& confinement);

  /// For landlock_restrict_self. Throws an Error where the kernel has no Landlock.
  Descriptor landlock_ruleset() const;

  /// What goes before the command. Throws an Error if bubblewrap is not installed.
  std::vector<std::string> bubblewrap_arguments() const;

  /// Gives the writable folders to a user that owns nothing else, and returns its id.
  uid_t hand_to_separate_user() const;

 private:
  std::vector<fs::path> readable_;
  std::vector<fs::path> writable_;
  std::vector<fs::path> hidden_;
};

/// Whether a separate user could get at `path`, going by the permissions of it and the folders above it.
bool open_to_everyone(const fs::path& path);

}  // namespace warplab::sandbox
