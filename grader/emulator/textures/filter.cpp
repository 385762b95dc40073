#include "grader/emulator/textures/filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace warplab::emulator {
namespace {

using device::TexelFormat;

constexpr uint32_t kSignBit = 1U << 31, kInfinityBits = 0x7f800000;

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }
uint32_t bits_of(double exact) { return std::bit_cast<uint32_t>(static_cast<float>(exact)); }

/// A channel of 16 or 32 bits that holds a floating-point number.
struct FloatChannel {
  int bits, fraction_bits = bits == 16 ? 10 : 23, bias = bits == 16 ? 15 : 127;

  bool negative(uint32_t stored) const { return stored >> (bits - 1) != 0; }
  int exponent(uint32_t stored) const { return static_cast<int>(stored >> fraction_bits) & (2 * bias + 1); }
  uint32_t fraction(uint32_t stored) const { return stored & ((1U << fraction_bits) - 1); }
  bool finite(uint32_t stored) const { return exponent(stored) <= 2 * bias; }
  /// A filter keeps subnormal halves, but not subnormal floats.
  int64_t significand(uint32_t stored) const {
    return exponent(stored) != 0 ? fraction(stored) | 1U << fraction_bits : bits == 16 ? fraction(stored) : 0;
  }
  uint32_t not_a_number() const { return ~kSignBit >> (23 - fraction_bits) << (23 - fraction_bits); }
};

uint32_t widened_half(uint32_t stored) {
  constexpr FloatChannel kChannel{16};
  const uint32_t sign = kChannel.negative(stored) ? kSignBit : 0;
  if (!kChannel.finite(stored)) return sign | kInfinityBits | kChannel.fraction(stored) << 13;
  const double unit = power_of_two(std::max(kChannel.exponent(stored), 1) - 25);
  return sign | bits_of(static_cast<double>(kChannel.significand(stored)) * unit);
}

uint32_t half_toward_zero(uint32_t bits) {
  const uint32_t sign = bits >> 31 << 15, magnitude = bits & ~kSignBit;
  if (magnitude >= kInfinityBits) return sign | 0x7c00 | (magnitude >> 13 & 0x3ff);
  const float value = std::min(std::bit_cast<float>(magnitude), 65504.0F);
  return sign | (value < 0x1p-14F ? static_cast<uint32_t>(value * 0x1p24F)
                                  : (std::bit_cast<uint32_t>(value) >> 13) - ((127 - 15) << 10));
}

bool has_sign(const TexelFormat& format) { return format.kind == TexelFormat::Kind::signed_integer; }

int32_t integer_of(const TexelFormat& format, uint32_t stored) {
  const int unused = has_sign(format) ? 32 - format.bits : 0;
  return static_cast<int32_t>(stored << unused) >> unused;
}

/// An integer of so many bits, on a scale that ends at 1.
uint32_t normalised(int32_t value, int bits) {
  const int32_t one = (1 << bits) - 1;
  return std::bit_cast<uint32_t>(static_cast<float>(std::max(value, -one)) / static_cast<float>(one));
}

/// Integers are blended exactly, and then brought to 16 bits.
uint32_t blend_integers(const TexelFormat& format, std::span<const Tap> taps, const uint32_t* stored) {
  int32_t sum = 0;
  for (size_t i = 0; i < taps.size(); ++i) sum += static_cast<int32_t>(taps[i].weight) * integer_of(format, stored[i]);
  if (format.bits == 16) return normalised((sum + 128) >> 8, 16 - has_sign(format));
  if (!has_sign(format)) return normalised((sum * 257 + 128) >> 8, 16);
  // Two shifts stand for a division by 127.5.
  return normalised(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), 15);
}

/// A sum in fixed point. Its lowest bit is worth 2 to the power of -kExtraBits of the last place of a number that has
/// this exponent.
struct FixedSum {
  static constexpr int kGuardBits = 4, kExtraBits = kGuardBits + 8;

  int64_t value = 0;
  int exponent = 0;

  int64_t at(int larger) const { return value >> std::min(larger - exponent, 63); }
};

/// Up to four texels are cut off a little below the last place of the largest, and then summed exactly.
FixedSum sum_of_plane(const FloatChannel& channel, std::span<const Tap> taps, const uint32_t* stored) {
  int largest = 1;
  for (size_t i = 0; i < taps.size(); ++i) {
    if (taps[i].weight != 0) largest = std::max(largest, channel.exponent(stored[i]));
  }
  int64_t sum = 0;
  for (size_t i = 0; i < taps.size(); ++i) {
    if (taps[i].weight == 0) continue;
    const int below = std::min(largest - std::max(channel.exponent(stored[i]), 1), 63);
    const int64_t part = (channel.significand(stored[i]) << FixedSum::kGuardBits >> below) * taps[i].weight;
    sum += channel.negative(stored[i]) ? -part : part;
  }
  // The accumulator's exponents go in steps of four.
  return {sum * (1 << largest % 4), largest - largest % 4};
}

/// To the channel's own precision, with halves away from zero.
uint32_t rounded_sum(const FloatChannel& channel, const FixedSum& sum) {
  const auto magnitude = static_cast<uint64_t>(std::abs(sum.value));
  int dropped = std::max(static_cast<int>(std::bit_width(magnitude)) - channel.fraction_bits - 1, 0);
  if (channel.bits == 16) dropped = std::max(dropped, 1 + FixedSum::kExtraBits - sum.exponent);
  const double value =
      static_cast<double>((magnitude + (uint64_t{1} << dropped >> 1)) >> dropped) *
      power_of_two(sum.exponent - channel.bias - channel.fraction_bits - FixedSum::kExtraBits + dropped);
  return (sum.value < 0 ? kSignBit : 0) | (value < std::numeric_limits<float>::min() ? 0 : bits_of(value));
}

uint32_t blend_floats(const FloatChannel& channel, std::span<const Tap> taps, const uint32_t* stored) {
  std::array<bool, 2> infinite{};  // By sign.
  bool all_minus_zero = true;
  for (size_t i = 0; i < taps.size(); ++i) {
    if (!taps[i].used) continue;
    all_minus_zero &= channel.negative(stored[i]) && channel.significand(stored[i]) == 0;
    if (channel.finite(stored[i])) continue;
    if (channel.fraction(stored[i]) != 0) return channel.not_a_number();
    infinite[channel.negative(stored[i])] = true;
  }
  if (infinite[0] && infinite[1]) return channel.not_a_number();
  if (infinite[0] || infinite[1]) return (infinite[1] ? kSignBit : 0) | kInfinityBits;

  FixedSum sum = sum_of_plane(channel, taps.first(std::min<size_t>(taps.size(), 4)), stored);
  if (taps.size() > 4) {
    const FixedSum far = sum_of_plane(channel, taps.subspan(4), stored + 4);
    const int larger = std::max(sum.exponent, far.exponent);
    sum = {sum.at(larger) + far.at(larger), larger};
  }
  return sum.value != 0 ? rounded_sum(channel, sum) : all_minus_zero ? kSignBit : 0;
}

}  // namespace

uint32_t border_channel(const device::Texture& texture, int channel) {
  const TexelFormat& format = texture.texels.format;
  const uint32_t bits = texture.border[channel], mask = ~0U >> (32 - format.bits);
  if (format.kind == TexelFormat::Kind::floating && format.bits == 16) return half_toward_zero(bits);
  if (!texture.normalised_reads) return bits & mask;
  // It is cut off four bits below the channel's last, scaled, and rounded with halves towards zero.
  const auto colour = std::bit_cast<float>(bits);
  if (std::isnan(colour) || (colour < 0 && !has_sign(format))) return 0;
  const int places = format.bits - has_sign(format), finer = places + 4;
  const auto fixed = static_cast<int64_t>(std::min(std::abs(colour), 1.0F) * power_of_two(finer));
  const int64_t magnitude = (fixed * ((1 << places) - 1) + (1 << (finer - 1)) - 1) >> finer;
  return (colour < 0 ? -magnitude : magnitude) & mask;
}

uint32_t read_channel(const device::Texture& texture, uint32_t stored) {
  const TexelFormat& format = texture.texels.format;
  if (format.bits == 32) return stored;
  if (format.kind == TexelFormat::Kind::floating) return widened_half(stored);
  const int32_t value = integer_of(format, stored);
  return texture.normalised_reads ? normalised(value, format.bits - has_sign(format)) : value;
}

uint32_t blend_channel(const device::Texture& texture, std::span<const Tap> taps, const uint32_t* stored) {
  const TexelFormat& format = texture.texels.format;
  if (format.kind != TexelFormat::Kind::floating) return blend_integers(format, taps, stored);
  return format.bits == 16 ? blend_floats({16}, taps, stored) : blend_floats({32}, taps, stored);
}

}  // namespace warplab::emulator
