#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/declarations.hpp"
#include "grader/ptx/lexer.hpp"
#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// One `.loc`. The names of files come last in PTX, so which frame to blame is decided after all is read.
struct InlineFrame {
  Location where;
  uint32_t caller = 0;  ///< The frame that this was inlined at; 0 for none.
};

/// Reads from after a function's `{` to its `}`. Until the caller resolves it, the `file` of each Location in the
/// function is an index of `frames`.
void read_body(Lexer& lexer, const Names& module_names, std::vector<InlineFrame>& frames, Function& function);

}  // namespace warplab::ptx
