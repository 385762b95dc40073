#include "grader/course/noise.hpp"

#include <cstring>

namespace warplab::course {
namespace {

/// Random 64-bit words, each passed through `shape`.
template <class Shape>
void fill_words(Bytes& bytes, uint64_t& state, Shape shape) {
  uint64_t local_state = state;
  std::byte* at = bytes.data();
  for (size_t words = bytes.size() / 8; words > 0; --words, at += 8) {
    const uint64_t word = shape(abi::next_random(local_state));
    std::memcpy(at, &word, 8);
  }
  const uint64_t last = shape(abi::next_random(local_state));
  std::memcpy(at, &last, bytes.size() % 8);
  state = local_state;
}

/// Clears the top bit of the exponent if all its bits are set.
constexpr uint64_t made_finite(uint64_t word, uint64_t exponent) {
  return (word & exponent) == exponent ? word & ~(exponent & ~(exponent >> 1)) : word;
}

/// Poison is noise, so that no constant can pass for it. For floating-point types it is also a NaN, so that no
/// tolerance accepts it.
template <int kBits, uint64_t kExponent>
void fill_floats(Buffer& buffer, uint64_t& state) {
  if (buffer.start == abi::Start::poison) {
    uint64_t quiet_nans = 0;
    for (int shift = 0; shift < 64; shift += kBits) quiet_nans |= (kExponent | kExponent >> 1) << shift;
    return fill_words(buffer.before, state, [=](uint64_t word) { return word | quiet_nans; });
  }
  fill_words(buffer.before, state, [](uint64_t word) {
    for (int shift = 0; shift < 64; shift += kBits) word = made_finite(word, kExponent << shift);
    return word;
  });
}

}  // namespace

void fill(Buffer& buffer, uint64_t& state) {
  if (buffer.start == abi::Start::zero || buffer.before.empty()) return;
  if (!buffer.is_floating()) return fill_words(buffer.before, state, [](uint64_t word) { return word; });
  if (buffer.element == abi::Element::bfloat16) return fill_floats<16, 0x7f80>(buffer, state);
  if (buffer.element_size == 2) return fill_floats<16, 0x7c00>(buffer, state);
  if (buffer.element_size == 4) return fill_floats<32, 0x7f800000>(buffer, state);
  fill_floats<64, 0x7ff0000000000000>(buffer, state);
}

}  // namespace warplab::course
