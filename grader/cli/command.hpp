#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warplab::cli {

inline constexpr int kSuccess = 0;  ///< For `check`, full marks.
inline constexpr int kFailure = 1;  ///< For `check`, anything less.
inline constexpr int kNoGrade = 2;  ///< Wrong usage, a missing tool or a fault of ours: any exception.

/// What follows an option. Help, validation and shell completion all go by it. A `count` is a number from 1 up.
enum class Takes : uint8_t { nothing, text, number, count, file, folder, lab, card };

struct Option {
  std::string name;  ///< "--seed", "-I", or "FILE" for a positional argument.
  std::string help;
  Takes takes = Takes::text;
  std::vector<std::string> choices;  ///< If not empty, the only values accepted, but for a card's file.
  std::string fallback;              ///< The value when the option is not given.
  bool required = false;
  bool repeats = false;

  bool positional() const { return !name.starts_with('-'); }
};

/// What the user gave, by Option::name.
struct Arguments {
  std::map<std::string, std::vector<std::string>> given;
  std::map<std::string, std::string> fallbacks;  ///< Has every option of the command.
  std::vector<std::string> rest;                 ///< What followed `--`, if Command::takes_rest.

  bool has(const std::string& name) const { return given.contains(name); }
  /// The last value given, or else Option::fallback.
  std::string text(const std::string& name) const;
  /// Empty if the option was not given and has no fallback.
  std::optional<uint64_t> number(const std::string& name) const;
  std::vector<std::string> all(const std::string& name) const;
};

/// A command as data, so that one description serves the parser, the help and shell completion.
struct Command {
  std::string name;
  std::string summary;  ///< One line.
  std::vector<Option> options;
  std::function<int(const Arguments&)> run;  ///< Returns the exit status. Unset if there are subcommands.
  std::vector<Command> subcommands;
  std::string footer;  ///< Shown below the options in the help: examples, exit statuses.
  bool takes_rest = false;
  bool hidden = false;  ///< For warplab's own use: left out of help and completion.
  /// Rewrites the words before `--` ahead of parsing, for spellings that the parser does not know.
  std::function<std::vector<std::string>(std::vector<std::string>)> respell;
};

/// `warplab` itself, with every command below it.
Command root_command();

}  // namespace warplab::cli
