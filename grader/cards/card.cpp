#include "grader/cards/card.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cards/card_file.hpp"

namespace warplab::cards {
namespace {

std::vector<Card> read_all() {
  std::vector<Card> cards;
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(layout::data() / "cards", missing)) {
    if (file.extension() != ".toml") continue;
    cards.emplace_back(read_card_file(file)).id = file.stem();
  }
  if (cards.empty()) throw Error("The cards' files are missing from this copy of warplab. Install warplab again.");
  std::sort(cards.begin(), cards.end(), [](const Card& a, const Card& b) {
    return std::pair(a.compute_capability(), a.id) < std::pair(b.compute_capability(), b.id);
  });
  return cards;
}

}  // namespace

std::string Card::architecture() const { return warplab::format("sm_{}{}", major, minor); }

std::span<const Card> all() {
  static const std::vector<Card> cards = read_all();
  return cards;
}

const Card& find_card(std::string_view id) {
  std::string known;
  for (const Card& card : all()) {
    if (card.id == id) return card;
    known += (known.empty() ? "" : ", ") + card.id;
  }
  throw Error(warplab::format("There is no modelled card called '{}'. Choose one of: {}.", printable_line(id), known));
}

bool names_a_file(std::string_view choice) { return lower_case(choice).ends_with(".toml") || contains(choice, "/"); }

Card chosen_card(std::string_view choice) { return names_a_file(choice) ? read_card_file(choice) : find_card(choice); }

// Of two cards with one compute capability, this takes the default card, or else the later.
const Card& nearest_card(int major, int minor) {
  const Card* nearest = &all().front();
  for (const Card& card : all()) {
    const bool ties_with_default = nearest->id == kDefaultCard && card.architecture() == nearest->architecture();
    if (std::pair(card.major, card.minor) <= std::pair(major, minor) && !ties_with_default) nearest = &card;
  }
  return *nearest;
}

}  // namespace warplab::cards
