#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli::study {

struct Completions {
  struct Word {
    std::string text, meaning;
  };

  Takes kind = Takes::text;  ///< For `file` and `folder`, the shell does the work.
  std::vector<Word> words;
};

/// The names that a lab may have, given the value of --labs.
using LabNames = std::function<std::vector<std::string>(const std::string& labs)>;

/// What the last of `words` could become. They are what has been typed after `warplab`; the last may be empty.
Completions complete(const Command& root, const std::vector<std::string>& words, const LabNames& lab_names);

/// Prints a shell's script. The scripts know no commands: they ask `complete_command`, so they never go out of date.
Command completion_command();
Command complete_command();

}  // namespace warplab::cli::study
