#pragma once

#include <filesystem>
#include <string>

#include "grader/cards/card.hpp"

namespace warplab::cards {

/// Reads a card's file, which docs/cards.md describes. Its id is the file's name. Throws an Error that names the line.
Card read_card_file(const std::filesystem::path& file);

/// The same file up to its [timing] table.
std::string sizes_as_toml(const Card& card);

}  // namespace warplab::cards
