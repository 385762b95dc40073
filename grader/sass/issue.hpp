#pragma once

#include <array>
#include <cstdint>

namespace warplab::sass {

/// What carries an instruction out.
enum class Pipe : uint8_t {
  none,  ///< Branches and the like, which take only their turn to issue.
  fp32,
  fp64,
  multiply,  ///< Integer products, and halves.
  integer,
  uniform,  ///< Arithmetic that is done once for the warp.
  special,
  half,  ///< Halves again. ptxas has a second pipe for them, and moves constants with it.
  tensor,
  tensor_fp64,
  constant,  ///< Loads of constants, and reads of special registers.
  shuffle,
  memory,
  barrier,
  fence,
  commit_copies,
  await_copies,
};

constexpr bool is_tensor(Pipe pipe) { return pipe == Pipe::tensor || pipe == Pipe::tensor_fp64; }

/// How an instruction issues. ptxas works out most of it, and writes it into the instruction's control bits.
struct Issue {
  static constexpr uint8_t kNoScoreboard = 7;

  Pipe pipe = Pipe::none;
  uint8_t passes = 1;                   ///< Through its pipe. On the tensor cores, 2 for a long form and 1 for a short.
  uint8_t stall = 1;                    ///< Cycles until the warp may issue again.
  uint8_t on_result = kNoScoreboard;    ///< The scoreboard that is busy until its result has come.
  uint8_t on_read = kNoScoreboard;      ///< The same, until its operands have been read.
  uint8_t awaits = 0;                   ///< A bit for each scoreboard that must be free first.
  uint8_t flops = 0;                    ///< A lane. They are of doubles on the fp64 pipe, and of floats otherwise.
  uint8_t groups_left = 0;              ///< Of `await_copies`: how many of the latest may still be under way.
  std::array<uint8_t, 2> bank_reads{};  ///< Even and odd registers that it reads, but for those that the last kept.
};

/// A load or a store of a thread's local memory.
struct LocalAccess {
  uint8_t width = 0;  ///< 0 for any other instruction.
  bool store = false;
  int32_t offset = 0;
};

}  // namespace warplab::sass
