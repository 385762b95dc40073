#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator::ops {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Type;

template <class U, class Part>
U put_part(U whole, Part part, uint32_t shift) {
  return whole | static_cast<U>(part) << shift;
}
template <class U, class Part>
Part take_part(U whole, uint32_t shift) {
  return static_cast<Part>(whole >> shift);
}
uint64_t into_window(uint64_t address, uint64_t window) { return window + address % kWindowBytes; }
uint64_t out_of_window(uint64_t address, uint64_t window) { return address - window; }

ptx::Space space_of(const Warp& warp, Address address) {
  if (in_window(address, kSharedWindow)) return ptx::Space::shared;
  if (in_window(address, kLocalWindow)) return ptx::Space::local;
  if (in_window(address, kArgumentWindow)) return ptx::Space::param;
  const Region* region = warp.runner().job().memory.nearest(address);
  return region && region->constant() ? ptx::Space::constant : ptx::Space::global;
}

/// `index` is the space.
const Op* is_in_space(Warp& warp, const Op& op, Mask lanes) {
  const auto asked = static_cast<ptx::Space>(op.index);
  Mask inside = 0;
  for (const int lane : Lanes(lanes)) {
    inside |= Mask{space_of(warp, warp.lanes_of<Address>(op.slots[1])[lane]) == asked} << lane;
  }
  set_predicate(warp, op.slots[0], inside, lanes);
  return &op + 1;
}

const Op* move_predicate(Warp& warp, const Op& op, Mask lanes) {
  set_predicate(warp, op.slots[0], warp.predicate(op.slots[1]), lanes);
  return &op + 1;
}

/// Returns `choose(Whole{}, Part{})`.
template <class Choose>
Operation for_parts(Type whole, size_t parts, Choose choose) {
  Builder::require(parts == 1 || parts == 2 || parts == 4);
  return for_bits(whole, [&]<class U>(U) {
    const size_t bytes = size_of(whole) / parts;
    Builder::require(bytes == 1 || bytes == 2 || bytes == 4);
    return bytes == 4 ? choose(U{}, uint32_t{}) : bytes == 2 ? choose(U{}, uint16_t{}) : choose(U{}, uint8_t{});
  });
}

void pack(Builder& b, Type type) {
  const std::vector<ptx::Operand>& parts = b.operand(1).items;
  const Operation put =
      for_parts(type, parts.size(), []<class U, class Part>(U, Part) { return kFast<put_part<U, Part>>; });
  Slot whole = b.constant(0, type);
  for (size_t i = 0; i < parts.size(); ++i) {
    whole = compute(b, put,
                    {whole, b.source(parts[i], put.types[2]), b.constant(i * 8 * size_of(put.types[2]), Type::u32)});
  }
  emit_move(b, b.result(0, type), whole, type);
}

void unpack(Builder& b, Type type) {
  const std::vector<ptx::Operand>& parts = b.operand(0).items;
  const Operation take =
      for_parts(type, parts.size(), []<class U, class Part>(U, Part) { return kFast<take_part<U, Part>>; });
  const Slot whole = b.source(1, type);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].kind == Kind::sink) continue;
    apply_to(b, take, b.result(parts[i], take.types[0]),
             {whole, b.constant(i * 8 * size_of(take.types[0]), Type::u32)});
  }
}

void move_halves(Builder& b) {
  const bool packs = b.operand(1).kind == Kind::vector, unpacks = b.operand(0).kind == Kind::vector;
  for (size_t half = 0; half < 2; ++half) {
    const Slot from = packs ? b.source(b.elements(1, 2)[half], Type::b64) : b.halves(1)[half];
    emit_move(b, unpacks ? b.result(b.elements(0, 2)[half], Type::b64) : b.halves(0)[half], from, Type::b64);
  }
}

}  // namespace

void emit_move(Builder& b, Slot to, Slot from, Type type) {
  if (type == Type::pred) {
    b.emit(move_predicate, {to}, {from}, Effect::none);
  } else {
    apply_to(b, for_bits(type, []<class U>(U) { return kFast<cast<U, U>>; }), to, {from});
  }
}

void emit_extension(Builder& b, Slot to, Slot from, bool is_signed) {
  apply_to(b, is_signed ? kFast<cast<uint64_t, int32_t>> : kFast<cast<uint64_t, uint32_t>>, to, {from});
}

void emit_truncation(Builder& b, Slot to, Slot from) { apply_to(b, kFast<cast<uint32_t, uint64_t>>, to, {from}); }

void move(Builder& b) {
  if (b.take("b128")) return move_halves(b);
  const Type type = b.take_type();
  if (b.operand(1).kind == Kind::vector) return pack(b, type);
  if (b.operand(0).kind == Kind::vector) return unpack(b, type);
  if (b.operand(1).kind == Kind::special) return emit_special(b, b.result(0, type), b.operand(1).name, type);
  const Slot source = b.source(1, type);
  emit_move(b, b.result(0, type), source, type);
}

void convert_address(Builder& b) {
  const bool from_generic = b.take("to");
  const ptx::Space space = take_space(b);
  const Type type = b.take_type();
  Builder::require(size_of(type) == 8);
  const Slot source = b.source(1, type), result = b.result(0, type);
  if (space != ptx::Space::shared && space != ptx::Space::local) return emit_move(b, result, source, type);
  apply_to(b, from_generic ? kFast<out_of_window> : kFast<into_window>, result,
           {source, b.constant(space == ptx::Space::shared ? kSharedWindow : kLocalWindow, type)});
}

// A cache policy changes nothing here.
void create_policy(Builder& b) {
  b.ignore({""});
  emit_move(b, b.result(0, Type::b64), b.constant(0, Type::b64), Type::b64);
}

void test_address(Builder& b) {
  const ptx::Space space = take_space(b);
  Builder::require(space != ptx::Space::generic);
  const Slot address = b.source(1, Type::u64);
  Op& op = b.emit(is_in_space, {b.result(0, Type::pred)}, {address});
  op.index = static_cast<uint32_t>(space);
  op.work = 24;
}

// It runs as a frame is opened, when no other lane has a value there.
const Op* undefine(Warp& warp, const Op& op, Mask /*lanes*/) {
  std::fill_n(warp.at(op.slots[0]), op.immediate, warp.runner().job().memory.fresh());
  return &op + 1;
}

}  // namespace warplab::emulator::ops
