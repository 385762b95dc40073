#pragma once

#include <cstdint>

#include "grader/ptx/lexer.hpp"
#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// Reads a number, or a constant expression of integers as inline assembly may hold.
Operand read_literal(Lexer& lexer);

/// Reads an integer in [0, limit].
uint64_t read_count(Lexer& lexer, uint64_t limit);

/// The bits of a literal when it stands for a value of this type.
uint64_t literal_bits(const Operand& literal, Type type);

}  // namespace warplab::ptx
