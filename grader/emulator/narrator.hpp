#pragma once

#include <cstdint>
#include <map>

#include "grader/emulator/program.hpp"

namespace warplab::analysis {
class Scribe;
}

namespace warplab::emulator {

class Builder;

/// Puts ops around each instruction of a function, which tell the Scribe that it ran and what came of it. It goes by
/// the instruction's operands alone, so it needs to know no opcode. With no Scribe it adds nothing.
class Narrator {
 public:
  Narrator(Builder& builder, analysis::Scribe* scribe);

  void before_instruction();
  void after_instruction();

 private:
  void enter_instruction();
  void tell_of_own_memory();

  Builder& b_;
  analysis::Scribe* scribe_;
  uint32_t first_register_ = 0;
  /// By variable: where a parameter or a result lies, and 1 if the function is its caller.
  std::map<uint32_t, std::pair<uint32_t, uint32_t>> parameters_;
};

}  // namespace warplab::emulator
