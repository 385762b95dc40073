#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/transfer.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using analysis::Role;
using ptx::Space;
using ptx::Type;

/// A load into several registers, or into some of their lanes.
template <class T, int kLength>
[[gnu::noinline]] void spread(Warp& warp, const Op& op, const Target& target, Mask lanes) {
  Staging staging;
  gather<sizeof(T) * kLength>(warp, target, lanes, staging.bytes.data());
  const T* values = reinterpret_cast<const T*>(staging.bytes.data());
  for (int i = 0; i < kLength; ++i) {
    set_lanes<T>(warp, op.slots[i], lanes, [=](int lane) { return values[lane * kLength + i]; });
  }
}

template <class T, int kLength>
[[gnu::noinline]] const Op* run_load(Warp& warp, const Op& op, Mask lanes) {
  const Target target = resolve(warp, op, kLength, lanes);
  if (kLength == 1 && sizeof(T) >= 4 && lanes == kAllLanes) {
    gather<sizeof(T)>(warp, target, lanes, warp.at(op.slots[0]));
  } else if (std::has_single_bit(lanes) && target.shape.active != 0) {
    for (int i = 0; i < kLength; ++i) {
      // NOLINTNEXTLINE(*-signed-char-misuse): sign extension is the point.
      warp.lanes_of<Held<T>>(op.slots[i])[first_lane(lanes)] = reinterpret_cast<const T*>(target.base)[i];
    }
  } else {
    spread<T, kLength>(warp, op, target, lanes);
  }
  return target.site.observes ? after_strong_access(warp, op, target, false) : &op + 1;
}

/// A plain load of words from shared memory, of which the observers may need only the number.
template <int kLength>
const Op* run_tile_load(Warp& warp, const Op& op, Mask lanes) {
  const auto copy = [&](const analysis::Shape& shape, const std::byte* base) {
    for (int i = 0; i < kLength; ++i) gather_words(shape, base + 4 * size_t(i), warp.lanes_of<uint32_t>(op.slots[i]));
  };
  Runner& runner = warp.runner();
  const uint32_t* addresses = warp.lanes_of<uint32_t>(op.slots[kLength]);
  if (lanes == kAllLanes &&
      runner.memory.resolve_untold(op.index, addresses, op.immediate, warp.shared(), runner.work_left, copy))
    return &op + 1;
  return run_load<uint32_t, kLength>(warp, op, lanes);
}

template <class T, int kLength>
[[gnu::noinline]] const Op* run_store(Warp& warp, const Op& op, Mask lanes) {
  Staging staging;
  const std::byte* bytes = warp.at(op.slots[0]);
  if (kLength > 1 || sizeof(T) < 4) {
    T* __restrict values = reinterpret_cast<T*>(staging.bytes.data());
    std::array<const Held<T>*, kLength> sources;
    for (int i = 0; i < kLength; ++i) sources[i] = warp.lanes_of<const Held<T>>(op.slots[i]);
    for (int lane = 0; lane < kWarpSize; ++lane) {
      for (int i = 0; i < kLength; ++i) values[lane * kLength + i] = static_cast<T>(sources[i][lane]);
    }
    bytes = staging.bytes.data();
  }
  const Target target = resolve(warp, op, kLength, lanes, bytes);
  scatter<sizeof(T) * kLength>(target, bytes);
  const AccessSite& site = target.site;
  if (site.is_strong()) return after_strong_access(warp, op, target, true);
  if (site.space != Space::local) note_store(warp);
  return &op + 1;
}

/// Plain accesses of one word with a wide address, which a lone lane in a loop may make with little ado.
template <class T>
const Op* run_word_load(Warp& warp, const Op& op, Mask lanes) {
  Runner& runner = warp.runner();
  const std::byte* bytes =
      runner.memory.resolve_lone(op.index, warp.lanes_of<Address>(op.slots[1]), op.immediate, lanes, runner.work_left);
  if (!bytes) return run_load<T, 1>(warp, op, lanes);
  warp.lanes_of<T>(op.slots[0])[first_lane(lanes)] = *reinterpret_cast<const T*>(bytes);
  return &op + 1;
}

template <class T>
const Op* run_word_store(Warp& warp, const Op& op, Mask lanes) {
  Runner& runner = warp.runner();
  std::byte* bytes =
      runner.memory.resolve_lone(op.index, warp.lanes_of<Address>(op.slots[1]), op.immediate, lanes, runner.work_left);
  if (!bytes) return run_store<T, 1>(warp, op, lanes);
  *reinterpret_cast<T*>(bytes) = warp.lanes_of<T>(op.slots[0])[first_lane(lanes)];
  note_store(warp);
  return &op + 1;
}

const Op* run_count(Warp& warp, const Op& op, Mask lanes) {
  warp.runner().memory.request_only(op.index, warp.at(op.slots[0]), op.immediate, lanes);
  return &op + 1;
}

/// Returns `choose(T{}, length)`, with the length as a constant. Only what extends needs a sign.
template <bool kSigned, class Choose>
Handler for_elements(Type type, uint32_t length, Choose choose) {
  const auto with_length = [&]<class T>(T element) -> Handler {
    if (length == 1) return choose(element, std::integral_constant<int, 1>());
    if (length == 2) return choose(element, std::integral_constant<int, 2>());
    if (length == 4) return choose(element, std::integral_constant<int, 4>());
    if constexpr (sizeof(T) == 4) return choose(element, std::integral_constant<int, 8>());
    throw Unsupported{};
  };
  if constexpr (kSigned) {
    if (type == Type::s8) return with_length(int8_t{});
    if (type == Type::s16) return with_length(int16_t{});
  }
  if (size_of(type) == 1 && type != Type::pred) return with_length(uint8_t{});
  return size_of(type) == 2 ? with_length(uint16_t{}) : for_bits(type, with_length);
}

struct Access {
  AccessSite site;
  Type type;
  uint32_t length;
  bool in_halves;  ///< Its register has 128 bits.
};

Access take_access(Builder& b, AccessKind kind) {
  const Space space = take_space(b);
  const bool in_halves = b.take("b128");
  const Type type = in_halves ? Type::b64 : b.take_type();
  const uint32_t length = in_halves ? 2 : b.instruction().vector_length();
  if (!in_halves) b.take_one_of({"v2", "v4", "v8"});
  b.take("nc");
  b.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  b.ignore({"L1::", "L2::"});
  const Consistency consistency = take_consistency(b);
  Access access{{.space = space, .kind = kind, .width = size_of(type) * length}, type, length, in_halves};
  AccessSite& site = access.site;
  consistency.apply_to(site);
  site.is_volatile = b.take("volatile") || b.instruction().has("cv");
  site.observes = kind == AccessKind::load && (consistency.strong || site.is_volatile);
  site.uses_flag = consistency.strong || b.idioms().uses_flag[b.position()];
  site.updates = b.idioms().updates[b.position()];
  site.role = site.observes              ? Role::poll
              : kind == AccessKind::load ? Role::read
              : consistency.strong       ? Role::atomic
                                         : Role::write;
  return access;
}

Effect effect_of(const AccessSite& site) { return site.is_strong() ? Effect::any : Effect::goes_on; }

bool is_word_in_global_memory(const Access& access, const AddressOperand& address) {
  const bool global = access.site.space == Space::global || access.site.space == Space::generic;
  return global && address.wide && !access.site.is_strong() && access.length == 1 && size_of(access.type) >= 4;
}

bool is_kernel_argument(const Builder& b, const ptx::Operand& address) {
  return address.kind == ptx::Operand::Kind::address && address.items[0].kind == ptx::Operand::Kind::variable &&
         b.function().is_kernel && address.items[0].index < b.function().parameters.size();
}

}  // namespace

void load(Builder& b) {
  Access access = take_access(b, AccessKind::load);
  const ptx::Operand& from = b.operand(1);
  std::vector<Slot> results;
  if (access.in_halves) {
    results = b.halves(0);
  } else {
    for (const ptx::Operand& element : b.elements(0, access.length)) results.push_back(b.result(element, access.type));
  }
  if (is_kernel_argument(b, from)) {
    for (size_t i = 0; i < results.size(); ++i) {
      const auto offset = static_cast<int64_t>(from.value + i * size_of(access.type));
      emit_move(b, results[i], b.argument(from.items[0].index, offset, access.type), access.type);
    }
    return;
  }
  const ptx::Operand& result = b.operand(0);
  if (result.kind == ptx::Operand::Kind::reg && b.idioms().is_guess[result.index]) {
    access.site.role = Role::poll;
    access.site.uses_flag = true;
  }
  const AddressOperand address = address_operand(b, 1);
  // A call's parameters are on the stack. In a kernel, an address in a register can only be of its own arguments.
  if (access.site.space == Space::param) {
    const bool of_arguments = b.function().is_kernel && from.items[0].kind == ptx::Operand::Kind::reg;
    access.site.space = of_arguments ? Space::constant : Space::local;
  }
  Handler handler = for_elements<true>(access.type, access.length,
                                       []<class T>(T, auto length) -> Handler { return run_load<T, length>; });
  if (access.site.space == Space::shared && !address.wide && !access.site.is_strong() && size_of(access.type) == 4) {
    handler = access.length == 1 ? run_tile_load<1> : access.length == 2 ? run_tile_load<2> : run_tile_load<4>;
  } else if (is_word_in_global_memory(access, address)) {
    handler = for_bits(access.type, []<class T>(T) -> Handler { return run_word_load<T>; });
  }
  emit_access(b, handler, access.site, results, {}, address, effect_of(access.site));
}

void count_moved_access(Builder& b) {
  const AccessSite site = take_access(b, b.take("store") ? AccessKind::store : AccessKind::load).site;
  emit_access(b, run_count, site, {}, {}, address_operand(b, 0), Effect::goes_on);
}

void store(Builder& b) {
  Access access = take_access(b, AccessKind::store);
  if (access.site.space == Space::param) access.site.space = Space::local;
  std::vector<Slot> sources;
  if (access.in_halves) {
    sources = b.halves(1);
  } else {
    for (const ptx::Operand& element : b.elements(1, access.length)) sources.push_back(b.source(element, access.type));
  }
  const AddressOperand address = address_operand(b, 0);
  Handler handler = for_elements<false>(access.type, access.length,
                                        []<class T>(T, auto length) -> Handler { return run_store<T, length>; });
  if (is_word_in_global_memory(access, address))
    handler = for_bits(access.type, []<class T>(T) -> Handler { return run_word_store<T>; });
  emit_access(b, handler, access.site, {}, sources, address, effect_of(access.site));
}

}  // namespace warplab::emulator::ops
