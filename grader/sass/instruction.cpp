#include "grader/sass/instruction.hpp"

#include "grader/sass/fields.hpp"

namespace warplab::sass {
namespace {

using Kind = Instruction::Kind;

constexpr uint8_t kNever = Instruction::kAlways + 8;
constexpr uint64_t kUniformBranch = 0x547;
constexpr uint16_t kLocalLoad = 0x183, kLocalStore = 0x187, kRelativeCall = 0x944;
constexpr uint16_t kMatrixLoad = 0x03b, kMatrixStore = 0x044;  // LDSM and STSM
constexpr uint16_t kSharedIncrement = 0xf8c, kSharedSwap = 0x18d, kRejoin = 0x141;

Kind kind_of(uint16_t opcode) {
  switch (opcode) {
    case 0x180:  // LD
    case 0x181:  // LDG
    case 0x184:  // LDS
    case kMatrixLoad: return Kind::load;
    case 0x185:  // ST
    case 0x186:  // STG
    case 0x188:  // STS
    case kMatrixStore: return Kind::store;
    case 0x18e:  // RED
    case 0x1a6:  // RED of floats, from sm_90
    case 0x1a8:  // ATOMG
    case 0x1a9:  // ATOMG.CAS
    case 0x1a3:  // ATOMG of floats, from sm_90
      return Kind::atomic;
    case 0x086:  // VOTEU
    case 0x1c4:  // REDUX
      return Kind::combine;
    case 0x147: return Kind::branch;  // BRA
    case 0x143:                       // CALL
    case 0x144: return Kind::call;
    case 0x14d: return Kind::exit;    // EXIT
    case 0x146: return Kind::yield;   // YIELD
    case 0x148: return Kind::gather;  // WARPSYNC
    case 0x020:                       // FMUL
    case 0x028:                       // DMUL
      return Kind::multiply;
    default: return Kind::other;
  }
}

int32_t branch_distance(const Encoding& encoding, uint32_t architecture) {
  // In 4-byte words, from the next instruction. Hopper moved the low 8 bits.
  const uint64_t high = field(encoding, 34, 30);
  const uint64_t words = architecture < 90 ? high : high << 8 | field(encoding, 16, 8);
  return static_cast<int32_t>(words << 2) / static_cast<int32_t>(sizeof(Encoding)) + 1;
}

Instruction::Flow flow_of(const Encoding& encoding) {
  using enum Instruction::Flow;
  switch (field(encoding, 0, 9)) {
    case 0x147: return std::array{plain, plain, if_diverged, if_converged}[field(encoding, 32, 2)];  // BRA
    case 0x149:                                                                                      // BRX
    case 0x158: return by_table;                                                                     // BRXU
    case 0x150: return returns;                                                                      // RET
    default: return plain;
  }
}

}  // namespace

Instruction decode(const Encoding& encoding, uint32_t architecture) {
  static constexpr std::array<uint8_t, 8> kWidths{1, 1, 2, 2, 4, 8, 16, 16};
  Instruction instruction{.guard = static_cast<uint8_t>(field(encoding, 12, 4)),
                          .opcode = static_cast<uint16_t>(field(encoding, 0, 9))};
  instruction.conditional = instruction.guard != Instruction::kAlways;
  if (instruction.guard != kNever) instruction.kind = kind_of(instruction.opcode);
  if (instruction.kind == Kind::load || instruction.kind == Kind::store) {
    const bool of_rows = instruction.opcode == kMatrixLoad || instruction.opcode == kMatrixStore;
    instruction.width = of_rows ? 16 : kWidths[field(encoding, 73, 3)];
  } else if (instruction.kind == Kind::gather && field(encoding, 86, 1) != 0) {
    instruction.kind = Kind::other;  // WARPSYNC.COLLECTIVE is a shuffle's slow path, and stands out of line.
  } else if (instruction.kind == Kind::branch || instruction.kind == Kind::exit) {
    instruction.conditional |=
        field(encoding, 87, 4) != Instruction::kAlways || field(encoding, 0, 12) == kUniformBranch;
    if (instruction.kind == Kind::branch) instruction.distance = branch_distance(encoding, architecture);
  }
  if (instruction.opcode == kLocalLoad || instruction.opcode == kLocalStore) {
    instruction.local = {kWidths[field(encoding, 73, 3)], instruction.opcode == kLocalStore,
                         static_cast<int32_t>(field(encoding, 40, 23))};
  }
  if (field(encoding, 0, 12) == kRelativeCall) instruction.callee = branch_distance(encoding, architecture);
  instruction.flow = flow_of(encoding);
  instruction.retries = instruction.opcode == kSharedSwap && field(encoding, 87, 2) == 3;
  instruction.counts_lanes = field(encoding, 0, 12) == kSharedIncrement && field(encoding, 87, 4) == 11;
  instruction.rejoins = instruction.opcode == kRejoin;
  return instruction;
}

}  // namespace warplab::sass
