// Integer instructions that treat a register as two or four numbers: those behind __vadd2, __vabsdiffu4 and their kin.

#include <algorithm>

#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

enum class Combine : uint8_t { add, min, max, distance };

template <class Part>
uint32_t combine_parts(uint32_t a, uint32_t b, uint32_t how, bool rectifies) {
  uint32_t result = 0;
  for (uint32_t shift = 0; shift < 32; shift += 8 * sizeof(Part)) {
    const int x = static_cast<Part>(a >> shift), y = static_cast<Part>(b >> shift);  // NOLINT(*-signed-char-misuse)
    const int value = std::array{x + y, std::min(x, y), std::max(x, y), std::abs(x - y)}[how];
    result |= uint32_t{static_cast<std::make_unsigned_t<Part>>(rectifies ? std::max(value, 0) : value)} << shift;
  }
  return result;
}

uint32_t add_bytes(uint32_t bytes, uint32_t sum) {
  for (; bytes != 0; bytes >>= 8) sum += bytes & 0xff;
  return sum;
}

std::vector<Slot> parts_of(Builder& b, Combine how) {
  return {b.source(1, Type::b32), b.source(2, Type::b32), b.constant(static_cast<uint32_t>(how), Type::u32),
          b.constant(b.take("relu"), Type::pred)};
}

}  // namespace

void pair_arithmetic(Builder& b) {
  const std::string& opcode = b.instruction().opcode;
  const bool is_signed = b.take("s16x2");
  Builder::require((is_signed || b.take("u16x2")) && (opcode == "add" || opcode == "min" || opcode == "max"));
  const std::vector<Slot> sources = parts_of(b, opcode == "add"   ? Combine::add
                                                : opcode == "min" ? Combine::min
                                                                  : Combine::max);
  apply_to(b, is_signed ? kSlow<combine_parts<int16_t>> : kSlow<combine_parts<uint16_t>>, b.result(0, Type::b32),
           sources);
}

void byte_distances(Builder& b) {
  const Type result = b.take_type(), type = b.take_type();
  Builder::require(b.take_type() == type && b.operand_count() == 4);
  // A distance always fits an unsigned byte.
  if (result == Type::u32) b.take("sat");
  const Operation distances = is_signed(type) ? kSlow<combine_parts<int8_t>> : kSlow<combine_parts<uint8_t>>;
  std::vector<Slot> sources = parts_of(b, Combine::distance);
  const bool sums = b.take("add");
  if (sums) sources = {compute(b, distances, sources), b.source(3, Type::b32)};
  apply_to(b, sums ? kSlow<add_bytes> : distances, b.result(0, Type::b32), sources);
}

}  // namespace warplab::emulator::ops
