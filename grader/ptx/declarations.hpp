#pragma once

#include <string>
#include <unordered_map>

#include "grader/ptx/lexer.hpp"
#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// What each name in a scope stands for.
using Names = std::unordered_map<std::string, Operand>;

/// Whether this word begins a variable's declaration, as `.shared` does.
bool is_state_space(std::string_view word);

/// Reads one variable, from its state space up to but not including the `;`, `,` or `)` after it. The
/// targets of its relocations have only their names, as they may be declared later.
Variable read_variable(Lexer& lexer);

}  // namespace warplab::ptx
