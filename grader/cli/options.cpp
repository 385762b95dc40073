#include "grader/cli/options.hpp"

#include "grader/cards/card.hpp"

namespace warplab::cli {

Option lab_argument(bool required) {
  return {.name = "LAB", .help = "The lab, as `warplab list` names it", .takes = Takes::lab, .required = required};
}

Option file_argument() {
  return {.name = "FILE", .help = "A CUDA source file; by default the lab's own, in labs/LAB/", .takes = Takes::file};
}

Option labs_option() {
  return {.name = "--labs",
          .help = "A course folder, or its labs folder; by default the nearest one at or above this folder",
          .takes = Takes::folder};
}

Option backend_option() {
  return {.name = "--backend",
          .help = "Where the counts come from; auto uses a GPU's counters when it can read them",
          .choices = {"auto", "emulator", "gpu"},
          .fallback = "auto"};
}

Option device_option() {
  Option option{.name = "--device",
                .help = "The modelled card, as a FILE.toml or by name",
                .takes = Takes::card,
                .fallback = std::string(cards::kDefaultCard)};
  for (const cards::Card& card : cards::all()) option.choices.push_back(card.id);
  return option;
}

Option json_option() {
  return {.name = "--json", .help = "Write the result as JSON; - is standard output", .takes = Takes::file};
}

Option html_option() {
  return {.name = "--html", .help = "Write the result as one web page; - is standard output", .takes = Takes::file};
}

Option format_option() {
  return {.name = "--format",
          .help = "How findings are printed; gcc is file:line:column: error: text, for an editor",
          .choices = {"text", "gcc"},
          .fallback = "text"};
}

Option seed_option() {
  return {"--seed", "Seeds the inputs, as for a grade; without it, small cases keep theirs from edit to edit",
          Takes::number};
}

}  // namespace warplab::cli
