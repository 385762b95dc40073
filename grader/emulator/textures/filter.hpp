#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "grader/emulator/textures/taps.hpp"

// What a fetch makes of one channel of its texels, bit for bit as an H100 was recorded to. Channels come in as they are
// stored, with zeros above, and go out as the kernel's register has them.

namespace warplab::emulator {

/// The border's colour, as a texel of the texture's format would hold it.
uint32_t border_channel(const device::Texture& texture, int channel);

/// Without filtering.
uint32_t read_channel(const device::Texture& texture, uint32_t stored);

/// Linear filtering, with a stored value for each tap.
uint32_t blend_channel(const device::Texture& texture, std::span<const Tap> taps, const uint32_t* stored);

}  // namespace warplab::emulator
