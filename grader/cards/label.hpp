#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "grader/cards/card.hpp"

namespace warplab::cards {

/// Whether that is the id of a card that comes with warplab.
inline bool is_bundled(std::string_view id) {
  return std::any_of(all().begin(), all().end(), [&](const Card& card) { return card.id == id; });
}

/// What a sentence calls the card: "h100" for one that comes with warplab, and its name for any other.
inline std::string label(const Card& card) { return is_bundled(card.id) ? card.id : card.name; }

/// With the file of a user's own card, as two files may give one name: "Lab GPU (mine.toml)".
inline std::string label_with_file(const Card& card) {
  return is_bundled(card.id) || card.id == "gpu" ? label(card) : card.name + " (" + card.id + ")";
}

}  // namespace warplab::cards
