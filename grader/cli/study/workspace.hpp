#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "grader/cli/command.hpp"
#include "grader/cli/study/progress.hpp"
#include "grader/course/catalog.hpp"
#include "grader/grading/result.hpp"

namespace warplab::cli::study {

/// A student's labs, and what warplab remembers about them.
class Workspace {
 public:
  /// The labs that --labs, the environment or the current folder point to.
  explicit Workspace(const Arguments& arguments);

  const course::Catalog& catalog() const { return catalog_; }
  /// In .warplab beside the labs folder, or in the cache if the student has no such folder.
  const ProgressStore& progress() const { return progress_; }

  /// Whether there are files here that the student may edit.
  bool has_own_labs() const { return catalog_.own_folder().has_value(); }

  bool finished(const course::Lab& lab) const;
  /// The first lab without full marks so far.
  std::optional<course::Lab> next_lab() const;
  /// The one that LAB names; else the one whose folder we are in; else the next; else the last.
  course::Lab chosen_lab(const Arguments& arguments) const;

  /// The student's own copy of a lab's file, which need not exist. Throws Error if there is no folder for it.
  std::filesystem::path own_file(const course::Lab& lab) const;

  /// The student's copy of the handout if there is one, else the lab's.
  std::optional<std::filesystem::path> handout(const course::Lab& lab) const;

  /// Notes a verdict, to be called after each `check`. Only a file in the lab's own folder sets the best score, and
  /// checking a solution leaves no trace. Never throws Error: a grade matters more than the note of it.
  void record(const course::Lab& lab, const std::filesystem::path& file, const grading::Result& result) const;

  /// Like ProgressStore::update, but a failure is only a warning.
  void remember(const course::Lab& lab, const std::function<void(Standing&)>& change) const;

  /// Like `typed`, for a command that must find these labs: it ends with --labs if the student gave that.
  std::string command(const std::string& words) const;

 private:
  course::Catalog catalog_;
  ProgressStore progress_;
  std::string labs_option_;
};

LastCheck summarise(const std::filesystem::path& file, const grading::Result& result);

/// The lab's file as it was handed out, if that is known. Students edit labs/LAB/LAB.cu in place, so a lab keeps a
/// second copy beside it, in `.stub`.
std::optional<std::string> original_stub(const course::Lab& lab);

/// A path as one would type it here: relative where that is shorter, and safe to print.
std::string shown(const std::filesystem::path& path);

/// One of our commands as the student would type it: "./warplab list" in a checkout.
std::string typed(const std::string& words);

}  // namespace warplab::cli::study
