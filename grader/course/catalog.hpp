#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/lab.hpp"

namespace warplab::course {

/// The labs within reach: the user's own, and those that came with warplab.
///
/// A course folder holds labs/NAME/lab.toml. A user's labs/NAME that has no lab.toml, only NAME.cu, is a student's
/// copy of the bundled lab of that name.
class Catalog {
 public:
  /// The user's labs are in `chosen` (a course folder or its labs folder), else in $WARPLAB_LABS, else in the nearest
  /// labs/ at or above the current folder. Throws Error if a folder that was named holds no labs.
  explicit Catalog(const std::filesystem::path& chosen = {});

  /// The user's labs folder, if there is one. In a checkout it is also the bundled one.
  const std::optional<std::filesystem::path>& own_folder() const { return own_; }

  /// The labs of the user's course, in order; the bundled ones if the user has none.
  std::vector<Lab> labs() const;

  /// Every name that find() accepts. Reads no manifest.
  std::vector<std::string> names() const;

  /// By name, the user's before the bundled, or by the path of its folder. Throws Error, with the nearest name, if
  /// there is none.
  Lab find(const std::string& name) const;

  /// The file that `check LAB` grades when given none: the user's copy if there is one, else the lab's own.
  std::filesystem::path working_file(const Lab& lab) const;

 private:
  std::optional<std::filesystem::path> own_;
  std::filesystem::path bundled_;
};

}  // namespace warplab::course
