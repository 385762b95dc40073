#include <algorithm>

#include "grader/sass/fields.hpp"
#include "grader/sass/instruction.hpp"
#include "grader/sass/texels.hpp"

namespace warplab::sass {
namespace {

Pipe pipe_of(uint64_t opcode, uint32_t architecture) {
  switch (opcode) {
    case 0x020:  // FMUL
    case 0x021:  // FADD
    case 0x023:  // FFMA
      return Pipe::fp32;
    case 0x024:  // IMAD
    case 0x025:  // IMAD.WIDE
    case 0x026:  // IDP
    case 0x027:  // IMAD.HI
    case 0x030:  // HADD2
    case 0x031:  // HFMA2
    case 0x032:  // HMUL2
    case 0x036:  // VIADD
      return Pipe::multiply;
    case 0x028:  // DMUL
    case 0x029:  // DADD
    case 0x02a:  // DSETP
    case 0x02b:  // DFMA
      return Pipe::fp64;
    case 0x035: return architecture < 100 ? Pipe::half : Pipe::integer;  // HFMA2.MMA, and later IADD
    case 0x037:                                                          // IMMA
    case 0x03c:                                                          // HMMA
    case 0x03d:                                                          // BMMA
    case 0x07a:                                                          // QMMA
      return Pipe::tensor;
    case 0x03f: return Pipe::tensor_fp64;  // DMMA
    case 0x119:                            // S2R
    case 0x11c:                            // B2R
    case 0x182:                            // LDC
    case 0x1a1:                            // MATCH
    case 0x1ac:                            // LDCU
    case 0x1c3:                            // S2UR
      return Pipe::constant;
    case 0x03a:  // MOVM
    case 0x189:  // SHFL
    case 0x1aa:  // QSPC
    case 0x1c4:  // REDUX
      return Pipe::shuffle;
    case 0x11d: return Pipe::barrier;        // BAR
    case 0x192: return Pipe::fence;          // MEMBAR
    case 0x1af: return Pipe::commit_copies;  // LDGDEPBAR
    case 0x11a: return Pipe::await_copies;   // DEPBAR
    case 0x03b:                              // LDSM
    case 0x044:                              // STSM
    case 0x1a2:                              // ATOM of floats
    case 0x1a3:                              // ATOMG of floats
    case 0x1a6:                              // RED of floats
    case 0x1a8:                              // ATOMG
    case 0x1a9:                              // ATOMG.CAS
    case 0x1ae:                              // LDGSTS
      return Pipe::memory;
    default: break;
  }
  // The rest come in families.
  if (texel_use(opcode) != TexelUse::none) return Pipe::memory;
  if (opcode < 0x080) return Pipe::integer;
  if (opcode < 0x100) return Pipe::uniform;
  if (opcode < 0x114) return Pipe::special;  // MUFU, conversions, and counts of bits
  return opcode >= 0x180 && opcode <= 0x18e ? Pipe::memory : Pipe::none;
}

uint8_t passes_of(const Encoding& encoding, uint32_t architecture) {
  switch (field(encoding, 0, 9)) {
    case 0x025:  // IMAD.WIDE
    case 0x027:  // IMAD.HI
    case 0x07a:  // QMMA
      return 2;
    case 0x03c:  // HMMA. The long form is 16 x 8 x 16, or for tf32 16 x 8 x 8.
      if (architecture < 80) return 1;
      return 1 + (field(encoding, 83, 1) != 0 ? field(encoding, 78, 1) == 0 : field(encoding, 75, 1) != 0);
    case 0x037: return 1 + field(encoding, 75, 1);               // IMMA, of which it is 16 x 8 x 32
    case 0x03d: return 1 + field(encoding, 76, 1);               // BMMA, 16 x 8 x 256
    case 0x03f: return ((1 << field(encoding, 76, 2)) + 1) / 2;  // DMMA, which takes four of k in a pass
    default: return 1;
  }
}

uint8_t flops_of(uint64_t opcode) {
  if (opcode == 0x023 || opcode == 0x02b) return 2;
  return opcode == 0x020 || opcode == 0x021 || opcode == 0x028 || opcode == 0x029;
}

constexpr uint8_t kZeroRegister = 255;

/// The registers of the three sources of a sum, a product or a multiply-add. A constant or a number in the second or
/// the third place takes the second register's bits, and moves that register to the third's.
std::array<uint8_t, 3> source_registers(const Encoding& encoding) {
  const uint64_t opcode = field(encoding, 0, 9), form = field(encoding, 9, 3);
  std::array<uint8_t, 3> sources{kZeroRegister, kZeroRegister, kZeroRegister};
  if (opcode < 0x020 || opcode > 0x027) return sources;
  sources[0] = field(encoding, 24, 8);
  if (form == 1) sources[opcode == 0x021 ? 2 : 1] = field(encoding, 32, 8);
  if (opcode > 0x021) sources[form == 2 || form == 3 || form == 7 ? 1 : 2] = field(encoding, 64, 8);
  return sources;
}

std::array<uint8_t, 2> bank_reads(const Encoding& encoding, const Encoding& before) {
  const std::array<uint8_t, 3> sources = source_registers(encoding), last = source_registers(before);
  std::array<uint8_t, 2> reads{};
  for (int i = 0; i < 3; ++i) {
    const bool kept = sources[i] == last[i] && field(before, 122 + i, 1) != 0;
    const bool twice = std::find(sources.begin(), sources.begin() + i, sources[i]) != sources.begin() + i;
    reads[sources[i] % 2] += sources[i] != kZeroRegister && !kept && !twice;
  }
  return reads;
}

}  // namespace

Issue decode_issue(const Encoding& encoding, const Encoding& before, uint32_t architecture) {
  const auto bits = [&](int first, int count) { return static_cast<uint8_t>(field(encoding, first, count)); };
  const uint64_t opcode = field(encoding, 0, 9);
  const Pipe pipe = pipe_of(opcode, architecture);
  return {.pipe = pipe,
          .passes = passes_of(encoding, architecture),
          .stall = std::max<uint8_t>(bits(105, 4), 1),
          .on_result = bits(110, 3),
          .on_read = bits(113, 3),
          .awaits = bits(116, 6),
          .flops = flops_of(opcode),
          .groups_left = pipe == Pipe::await_copies ? bits(38, 6) : uint8_t{0},
          .bank_reads = bank_reads(encoding, before)};
}

}  // namespace warplab::sass
