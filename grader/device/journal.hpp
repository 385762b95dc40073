#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/device/launch_report.hpp"

namespace warplab::device {

/// All that the emulator did for a while: each instruction of each warp with its results, and each access. From this,
/// any value can be followed back to where it came from.
struct Journal {
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Operand {
    uint32_t reg = kNone;  ///< Numbered through all functions.
    bool wide = false;     ///< A register of 64 bits.
    bool negated = false;
    uint64_t bits = 0;  ///< Of a literal.
  };

  /// Of PTX, after its rewrites.
  struct Instruction {
    std::string opcode;
    std::vector<std::string> modifiers;
    std::vector<Operand> results, sources;  ///< A vector's elements one by one.
    std::vector<Operand> in_address;        ///< The registers inside its [brackets].
    Operand guard;
    bool has_address = false;
    uint32_t first_site = 0, end_site = 0;  ///< The Access::site that it can cause.
    SourceLine where;
  };

  /// 32 bits for each lane. They are in `words` from `table` on, or if that is kNone, `first` + lane * `stride`.
  struct Row {
    uint32_t first = 0, stride = 0, table = kNone;
  };

  /// These lanes have carried out an instruction. For a jump they are all that came to it, whatever its guard says.
  struct Step {
    uint32_t instruction = 0, lanes = 0;
    uint32_t depth = 0;  ///< Of calls.
    uint32_t rows = 0;   ///< The first of its results: one for each, or two if it is wide.
  };

  struct Warp {
    uint32_t launch = 0;
    uint64_t block = 0;  ///< Its linear index.
    uint32_t index = 0;
    std::vector<Step> steps;
  };

  /// Global or constant memory; a shared variable, of which each block has its own; or what is each thread's own.
  struct Buffer {
    std::string name;
    Space space = Space::global;
    int64_t begin = 0, end = 0;  ///< In bytes from element 0.
    bool variable = false;       ///< Declared in the module, so it starts with a value.
  };

  /// Lanes that failed the bounds check are left out.
  struct Access {
    uint32_t warp = 0;
    uint32_t step = 0;  ///< How many the warp had made. The access is part of each lane's next one.
    uint32_t site = 0, buffer = 0;
    AccessKind kind = AccessKind::load;
    uint32_t width = 0, lanes = 0;
    Row offsets;  ///< Signed, in bytes from element 0.
  };

  /// Host code wrote to the device.
  struct Transfer {
    std::string call;     ///< "cudaMemset" or "cudaMemcpy".
    uint32_t access = 0;  ///< How many came before it.
    uint32_t buffer = 0;
    int64_t offset = 0, size = 0;
    uint32_t from_buffer = kNone;  ///< For a copy within the device.
    int64_t from_offset = 0;
  };

  /// The host read from the device.
  struct Download {
    uint32_t buffer = 0;
    int64_t offset = 0, size = 0;
  };

  /// What a kernel calls a buffer.
  struct Alias {
    std::string buffer;
    bool shared = false;
    names::Array declared;
  };

  struct Launch {
    std::string kernel;  ///< Mangled.
    Dim3 grid, block;
    std::vector<Alias> aliases;
  };

  std::vector<Instruction> instructions;
  std::vector<Buffer> buffers;
  std::vector<Launch> launches;
  std::vector<Warp> warps;
  std::vector<Access> accesses;  ///< In the order in which they took effect.
  std::vector<Transfer> transfers;
  std::vector<Download> downloads;
  std::vector<Row> rows;
  std::vector<uint32_t> words;
  bool full = false;  ///< It reached its limit, and lacks all that came later.

  uint32_t at(const Row& row, int lane) const {
    return row.table == kNone ? row.first + lane * row.stride : words[row.table + lane];
  }
};

/// The first two buffers of any journal: a thread's local memory, and the parameters of the functions that it calls.
inline constexpr uint32_t kLocalBuffer = 0, kParameterBuffer = 1;

}  // namespace warplab::device
