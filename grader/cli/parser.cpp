#include "grader/cli/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cards/card.hpp"

namespace warplab::cli {
namespace {

std::string value_name(const Option& option) {
  if (option.positional()) return "";
  if (!option.choices.empty()) return option.choices.size() <= 4 ? join(option.choices, "|") : "NAME";
  switch (option.takes) {
    case Takes::number:
    case Takes::count: return "N";
    case Takes::file: return "FILE";
    case Takes::folder: return "DIR";
    case Takes::lab: return "LAB";
    default: return "TEXT";
  }
}

void declare(CLI::App& app, const Option& option) {
  const std::string help = option.help + (option.choices.size() > 4 ? ": " + join(option.choices, ", ") : "") +
                           (option.fallback.empty() ? "" : " (default " + option.fallback + ")");
  CLI::Option* declared = nullptr;
  if (option.takes == Takes::nothing) {
    declared = app.add_flag(option.name)->description(help);
  } else {
    declared = app.add_option(option.name)->description(help)->type_name(value_name(option))->take_all();
    if (option.positional() && option.repeats) declared->expected(1, -1)->allow_extra_args();
  }
  declared->required(option.required);
}

void declare(CLI::App& app, const Command& command) {
  app.footer(command.footer);
  for (const Option& option : command.options) declare(app, option);
  if (!command.subcommands.empty()) app.require_subcommand(0, 1);
  for (const Command& below : command.subcommands) {
    app.add_subcommand(below.name, below.summary)->group(below.hidden ? "" : "Commands");
  }
}

/// The command that the first words name, and how to spell it.
struct Chosen {
  const Command* command;
  std::string spelling;
  int words = 0;
};

Chosen choose(const Command& root, const std::vector<std::string>& words) {
  Chosen chosen{&root, root.name};
  for (const std::string& word : words) {
    const std::vector<Command>& choices = chosen.command->subcommands;
    if (choices.empty() || word.starts_with('-')) break;
    const auto found = std::find_if(choices.begin(), choices.end(), [&](const Command& c) { return c.name == word; });
    if (found == choices.end()) {
      std::vector<std::string> names;
      for (const Command& choice : choices) {
        if (!choice.hidden) names.push_back(choice.name);
      }
      const std::string guess = did_you_mean(word, names);
      throw Error(warplab::format("`{}` has no command '{}'.{}", chosen.spelling, printable_line(word),
                                  guess.empty() ? " It has " + listed(names) + "." : guess));
    }
    chosen = {&*found, chosen.spelling + " " + word, chosen.words + 1};
  }
  return chosen;
}

Arguments collect(const Command& command, const CLI::App& app) {
  Arguments arguments;
  for (const Option& option : command.options) {
    arguments.fallbacks[option.name] = option.fallback;
    const CLI::Option* parsed = app.get_option(option.name);
    if (parsed->count() == 0) continue;
    arguments.given[option.name] = parsed->results();
    if (option.takes == Takes::number) arguments.number(option.name);
    if (option.takes == Takes::count && arguments.number(option.name) == 0U) {
      throw Error(option.name + " must be at least 1.");
    }
    for (const std::string& value : parsed->results()) {
      if (option.takes == Takes::card && cards::names_a_file(value)) continue;
      if (option.choices.empty() || std::count(option.choices.begin(), option.choices.end(), value) > 0) continue;
      throw Error(warplab::format("{} cannot be '{}'. Choose from {}.", option.name, printable_line(value),
                                  listed(option.choices, "or")));
    }
  }
  return arguments;
}

}  // namespace

int dispatch(const Command& root, std::vector<std::string> words) {
  const Chosen chosen = choose(root, words);
  const Command& command = *chosen.command;
  words.erase(words.begin(), words.begin() + chosen.words);

  std::vector<std::string> rest;
  const auto dashes = std::find(words.begin(), words.end(), "--");
  if (command.takes_rest && dashes != words.end()) {
    rest.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  if (command.respell) words = command.respell(std::move(words));

  // Each command gets a parser of its own: as a CLI11 subcommand, `check LAB -- -x.cu` would lose its file.
  CLI::App app(command.summary, chosen.spelling);
  if (&command == &root) app.set_version_flag("--version", warplab::format("{} {}", root.name, layout::version()));
  declare(app, command);
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::Success& asked) {
    return app.exit(asked);
  } catch (const CLI::ParseError& error) {
    throw Error(warplab::format("{}. See `{} --help`.", printable_line(error.what()), chosen.spelling));
  }
  if (!command.run || !app.get_subcommands().empty()) {
    throw Error(warplab::format("Name a command first. See `{} --help`.", chosen.spelling));
  }
  Arguments arguments = collect(command, app);
  arguments.rest = std::move(rest);
  return command.run(arguments);
}

}  // namespace warplab::cli
