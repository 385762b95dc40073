#pragma once

#include "common/toml_table.hpp"
#include "grader/cards/card.hpp"
#include "grader/device/card_speeds.hpp"

namespace warplab::cards {

/// Reads a file's [timing] table into the card. Throws an Error that names the line.
void read_timing(const Toml& table, Card& card);

/// Whether its file has every figure that `warplab calibrate` measures, not counting the tensor cores'.
bool is_calibrated(const Card& card);

/// The figures that the card's file gives. The others are the H100's, scaled by this card's size, clock or bandwidth.
device::CardSpeeds speeds_of(const Card& card);

}  // namespace warplab::cards
