#pragma once

#include <optional>

#include "common/descriptor.hpp"
#include "common/files.hpp"
#include "grader/classroom/results/class_result.hpp"

namespace warplab::cli {

/// The folder of a graded class, which one run at a time may write to.
class ClassFolder {
 public:
  /// Takes the lock if a run has been there before. Otherwise it writes nothing until open().
  explicit ClassFolder(fs::path out);

  /// Makes the folder, if need be, and holds the lock for as long as this object lives.
  void open();

  const fs::path& out() const { return out_; }
  fs::path work() const { return fs::absolute(out_ / "work"); }

  /// Throws an Error unless a class has been graded here for this lab.
  classroom::ClassResult stored_class(const std::string& lab) const;
  /// For a run that grades everyone anyway, and so can do without a class that it cannot open.
  std::optional<classroom::ClassResult> stored_class_if_any() const;

 private:
  fs::path out_;
  Descriptor lock_;
};

/// Grades are private, and where the compiler is confined by being another user, this is what keeps it out.
void make_private_folder(const fs::path& folder);

/// Throws an Error unless a class has been graded there, and for `lab` if that is not empty.
classroom::ClassResult graded_class(const fs::path& out, const std::string& lab = "");

}  // namespace warplab::cli
