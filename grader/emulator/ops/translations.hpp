#pragma once

#include <string>
#include <string_view>

#include "grader/emulator/builder.hpp"

/// For each opcode, the function that turns it into ops. opcodes.cpp has the table.
namespace warplab::emulator::ops {

/// Translates the builder's instruction, or throws Unsupported.
void translate(Builder& b);
/// What to call an instruction that could not be translated.
std::string name_for_refusal(const Builder& b);

// integer.cpp
void integer_add(Builder& b);       // add, sub, addc, subc
void integer_multiply(Builder& b);  // mul, mad, madc, mul24, mad24
void integer_divide(Builder& b);    // div, rem
void integer_extreme(Builder& b);   // min, max
void integer_sign(Builder& b);      // abs, neg
void sum_of_differences(Builder& b);
void dot_product(Builder& b);  // dp4a, dp2a

// packed.cpp
void pair_arithmetic(Builder& b);  // add, min and max of s16x2 and u16x2
void byte_distances(Builder& b);   // vabsdiff4

// logic.cpp
void bitwise(Builder& b);  // and, or, xor, not, cnot
void lookup_table(Builder& b);
void shift(Builder& b);  // shl, shr
void funnel_shift(Builder& b);
void count_bits(Builder& b);  // popc, clz, bfind, brev
void bit_field(Builder& b);   // bfe, bfi, bmsk, szext, fns
void permute_bytes(Builder& b);
Slot emit_negation(Builder& b, Slot predicate);

// floating.cpp and half.cpp
void float_arithmetic(Builder& b);
void half_arithmetic(Builder& b);
void classify(Builder& b);

// compare.cpp
void compare(Builder& b);  // setp, set
void select(Builder& b);   // selp, slct

// convert.cpp
void convert(Builder& b);

// move.cpp
void move(Builder& b);
void convert_address(Builder& b);
void create_policy(Builder& b);
void test_address(Builder& b);
void emit_move(Builder& b, Slot to, Slot from, ptx::Type type);
/// Between 32-bit and 64-bit slots.
void emit_extension(Builder& b, Slot to, Slot from, bool is_signed);
void emit_truncation(Builder& b, Slot to, Slot from);
const Op* undefine(Warp& warp, const Op& op, Mask lanes);

// stack.cpp
const Op* stack_address(Warp& warp, const Op& op, Mask lanes);
void change_stack(Builder& b);  // alloca, stacksave, stackrestore

// special.cpp
void emit_special(Builder& b, Slot to, std::string_view name, ptx::Type type);

// load_store.cpp, atomic.cpp and asynchronous.cpp
void load(Builder& b);
void count_moved_access(Builder& b);
void store(Builder& b);
void fence(Builder& b);
void atomic(Builder& b);  // atom, red
/// Makes the site a reduction in global memory, with the instruction's operation and type.
void take_reduction(Builder& b, AccessSite& site);
/// Does what such a site does to one element.
void reduce_into(const AccessSite& site, std::byte* place, const std::byte* value);
void copy_asynchronously(Builder& b);

// bulk_copy.cpp
void copy_in_bulk(Builder& b);   // cp.async.bulk, cp.reduce.async.bulk
void clear_in_bulk(Builder& b);  // st.bulk
void discard(Builder& b);
/// Makes these lanes' bulk stores, but for those of their latest groups. With -1, also those not yet in a group.
void complete_bulk_stores(Warp& warp, Mask lanes, int64_t groups_left);

// matrix_moves.cpp and matrix_product.cpp
void load_matrix(Builder& b);
void store_matrix(Builder& b);
void count_moved_matrices(Builder& b);
void move_matrix(Builder& b);
void agree_on_fragment(Builder& b);
void matrix_product(Builder& b);
/// Takes `.sync.aligned`: the lanes wait for each other, and it is a hazard if some never come.
void take_whole_warp(Builder& b);

// mbarrier.cpp
void memory_barrier(Builder& b);
/// One arrival at the barrier that the first operand names.
void emit_arrival(Builder& b, ptx::Space space);
/// Tells the barrier object at that operand that a bulk copy's bytes are in.
void emit_completion(Builder& b, size_t address, Slot bytes);

// texture.cpp and surface.cpp
void fetch_texels(Builder& b);    // tex, tld4
void access_surface(Builder& b);  // suld, sust

// collective.cpp
void shuffle(Builder& b);
void vote(Builder& b);
void match(Builder& b);
void reduce_warp(Builder& b);
void elect(Builder& b);
void active_mask(Builder& b);
void barrier(Builder& b);

// control.cpp
void branch(Builder& b);  // bra, brx
void call(Builder& b);
void leave(Builder& b);  // ret, exit, trap, brkpt
void yield(Builder& b);
void gather_warp(Builder& b);
void rejoin(Builder& b);
void hint(Builder& b);  // What has no effect here.
const Op* join(Warp& warp, const Op& op, Mask lanes);
const Op* pass(Warp& warp, const Op& op, Mask lanes);
const Op* pass_before_branch(Warp& warp, const Op& op, Mask lanes);
const Op* refuse(Warp& warp, const Op& op, Mask lanes);

// system_calls.cpp
/// The handler of a function that the driver provides, such as vprintf; null if we lack it.
Handler system_call(std::string_view name);

}  // namespace warplab::emulator::ops
