#include "grader/cli/study/completion.hpp"

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "grader/course/catalog.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {
namespace {

constexpr std::string_view kBash = R"sh(_warplab() {
  local line kind
  COMPREPLY=()
  {
    read -r kind
    while IFS= read -r line; do COMPREPLY+=("${line%%$'\t'*}"); done
  } < <("${1/#\~/$HOME}" __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  case $kind in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
  esac
  return 0
}
complete -F _warplab warplab
)sh";

constexpr std::string_view kZsh = R"sh(#compdef warplab
_warplab() {
  local -a lines choices
  lines=("${(@f)$(${~words[1]} __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  case $lines[1] in
    files) _files ;;
    folders) _files -/ ;;
    *)
      choices=(${lines[2,-1]/$'\t'/:})
      _describe warplab choices
      ;;
  esac
}
if [[ $funcstack[1] == _warplab ]]; then _warplab "$@"; else compdef _warplab warplab; fi
)sh";

constexpr std::string_view kFish = R"sh(function __warplab_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l lines ($words[1] __complete -- $words[2..] "$current" 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path "$current"
        case folders
            __fish_complete_directories "$current"
        case '*'
            string join \n -- $lines[2..]
    end
end
complete -c warplab -f -a '(__warplab_complete)'
)sh";

/// What the words before the last have settled.
struct Position {
  const Command* command;
  const Option* awaited = nullptr;  ///< An option that still needs its value.
  size_t positionals = 0;
  bool after_dashes = false;
  std::string labs;
};

template <typename Named>
const Named* find_named(const std::vector<Named>& all, const std::string& name) {
  const auto found = std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.name == name; });
  return found == all.end() ? nullptr : &*found;
}

void advance(Position& at, const std::string& word) {
  if (at.awaited) {
    if (word == "=") return;  // Bash splits --backend=gpu into three words.
    if (at.awaited->name == "--labs") at.labs = word;
    at.awaited = nullptr;
  } else if (word == "--") {
    at.after_dashes = true;
  } else if (word.starts_with('-') && !at.after_dashes) {
    const Option* option = find_named(at.command->options, word);
    if (option && option->takes != Takes::nothing) at.awaited = option;
  } else if (const Command* below = find_named(at.command->subcommands, word)) {
    at.command = below;
  } else {
    ++at.positionals;
  }
}

const Option* next_positional(const Position& at) {
  size_t index = 0;
  for (const Option& option : at.command->options) {
    if (option.positional() && (index++ == at.positionals || option.repeats)) return &option;
  }
  return nullptr;
}

Completions values_of(const Option& option, const Position& at, const LabNames& lab_names) {
  std::vector<std::string> values = option.choices;
  if (option.takes == Takes::lab) values = lab_names(at.labs);
  if (option.takes == Takes::lab && at.command->name == "read") values.emplace_back("primer");
  Completions completions{.kind = option.takes};
  for (const std::string& value : values) completions.words.push_back({value, ""});
  return completions;
}

Completions candidates(const Position& at, const std::string& typed, const LabNames& lab_names) {
  if (at.awaited) return values_of(*at.awaited, at, lab_names);
  if (at.after_dashes) return {.kind = Takes::file};
  Completions completions;
  if (!typed.starts_with('-')) {
    if (const Option* option = next_positional(at)) return values_of(*option, at, lab_names);
    for (const Command& below : at.command->subcommands) {
      if (!below.hidden) completions.words.push_back({below.name, below.summary});
    }
    if (!completions.words.empty()) return completions;
  }
  for (const Option& option : at.command->options) {
    if (!option.positional()) completions.words.push_back({option.name, option.help});
  }
  completions.words.push_back({"--help", "Show how to use this command"});
  return completions;
}

int print_script(const Arguments& arguments) {
  const std::map<std::string, std::string_view> scripts = {{"bash", kBash}, {"zsh", kZsh}, {"fish", kFish}};
  report::Terminal::of(1).print(scripts.at(arguments.text("SHELL")));
  return kSuccess;
}

/// The first line is "files", "folders" or "words". Each word then has a line, with its meaning after a tab.
int print_completions(const Arguments& arguments) {
  const Completions completions = complete(root_command(), arguments.rest, [](const std::string& labs) {
    try {
      return course::Catalog(labs).names();
    } catch (const Error&) {
      return std::vector<std::string>();
    }
  });
  std::string text = completions.kind == Takes::file     ? "files\n"
                     : completions.kind == Takes::folder ? "folders\n"
                                                         : "words\n";
  for (const Completions::Word& word : completions.words) {
    text += printable(word.text) + (word.meaning.empty() ? "" : "\t" + word.meaning) + "\n";
  }
  report::Terminal().print(text);
  return kSuccess;
}

}  // namespace

Completions complete(const Command& root, const std::vector<std::string>& words, const LabNames& lab_names) {
  Position at{&root};
  for (size_t i = 0; i + 1 < words.size(); ++i) advance(at, words[i]);
  const std::string typed = words.empty() || words.back() == "=" ? "" : words.back();
  Completions completions = candidates(at, typed, lab_names);
  std::erase_if(completions.words, [&](const Completions::Word& word) { return !word.text.starts_with(typed); });
  if (completions.kind == Takes::card && completions.words.empty()) completions.kind = Takes::file;
  return completions;
}

Command completion_command() {
  return {
      .name = "completion",
      .summary = "Print the script that completes commands and labs in a shell",
      .options = {{.name = "SHELL", .help = "bash, zsh or fish", .choices = {"bash", "zsh", "fish"}, .required = true}},
      .run = print_script,
      .footer =
          "Add one line to your shell's start-up file:\n"
          "  ~/.bashrc                   source <(warplab completion bash)\n"
          "  ~/.zshrc, after compinit    source <(warplab completion zsh)\n"
          "  ~/.config/fish/config.fish  warplab completion fish | source"};
}

Command complete_command() {
  return {.name = "__complete",
          .summary = "Answer a completion script",
          .run = print_completions,
          .takes_rest = true,
          .hidden = true};
}

}  // namespace warplab::cli::study
