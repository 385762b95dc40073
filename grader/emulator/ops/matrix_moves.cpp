// ldmatrix, stmatrix and movmatrix, which move matrices of 8 x 8 halves. In a register, each four lanes hold a row. In
// memory a row is 16 bytes, and lanes 8i to 8i + 7 give the addresses of matrix i's: so to the counts and the hazards,
// each of those lanes makes an access of 16 bytes.

#include <cstring>

#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/transfer.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

constexpr uint32_t kMatrixRowBytes = 16, kMatrixBytes = 8 * kMatrixRowBytes;

/// Its rows lie one after another, which is also how a register holds them.
struct alignas(32) SmallMatrix {
  std::array<uint16_t, 64> halves;
};

template <bool kTransposes>
SmallMatrix matrix_at(const std::byte* bytes) {
  SmallMatrix matrix;
  std::memcpy(&matrix, bytes, sizeof matrix);
  // Interleaving the first half with the second turns the six bits of an index by one.
  for (int turn = 0; kTransposes && turn < 3; ++turn) {
    const SmallMatrix before = matrix;
    for (size_t i = 0; i < 32; ++i) {
      matrix.halves[2 * i] = before.halves[i];
      matrix.halves[2 * i + 1] = before.halves[i + 32];
    }
  }
  return matrix;
}

void set_matrix(Warp& warp, Slot slot, const SmallMatrix& matrix, Mask lanes) {
  const Source<uint32_t> words(reinterpret_cast<const std::byte*>(&matrix));
  set_lanes<uint32_t>(warp, slot, lanes, [&](int lane) { return words[lane]; });
}

/// The lanes that name a row, of those that are there.
Mask row_lanes(const AccessSite& site, Mask lanes) { return lanes & kAllLanes >> (kWarpSize - 8 * site.matrices); }

/// Slots: a result for each matrix, and the address.
template <bool kTransposes>
const Op* load_matrices(Warp& warp, const Op& op, Mask lanes) {
  const AccessSite& site = site_of(warp, op);
  Staging staging;
  if (const Mask rows = row_lanes(site, lanes)) {
    gather<kMatrixRowBytes>(warp, resolve(warp, op, site.matrices, rows), rows, staging.bytes.data());
  }
  if (lanes != kAllLanes) staging.bytes.fill(warp.runner().job().memory.fresh());
  for (size_t i = 0; i < site.matrices; ++i) {
    set_matrix(warp, op.slots[i], matrix_at<kTransposes>(&staging.bytes[i * kMatrixBytes]), lanes);
  }
  return &op + 1;
}

/// Slots: each matrix, and the address.
template <bool kTransposes>
const Op* store_matrices(Warp& warp, const Op& op, Mask lanes) {
  const AccessSite& site = site_of(warp, op);
  Staging staging{};
  for (size_t i = 0; i < site.matrices && lanes == kAllLanes; ++i) {
    const SmallMatrix matrix = matrix_at<kTransposes>(warp.at(op.slots[i]));
    std::memcpy(&staging.bytes[i * kMatrixBytes], &matrix, sizeof matrix);
  }
  if (const Mask rows = row_lanes(site, lanes)) {
    scatter<kMatrixRowBytes>(resolve(warp, op, site.matrices, rows, staging.bytes.data()), staging.bytes.data());
  }
  note_store(warp);
  return &op + 1;
}

const Op* count_matrices(Warp& warp, const Op& op, Mask lanes) {
  if (const Mask rows = row_lanes(site_of(warp, op), lanes)) {
    warp.runner().memory.request_only(op.index, warp.at(op.slots[0]), op.immediate, rows);
  }
  return &op + 1;
}

const Op* transpose_matrix(Warp& warp, const Op& op, Mask lanes) {
  set_matrix(warp, op.slots[0], lanes == kAllLanes ? matrix_at<true>(warp.at(op.slots[1])) : SmallMatrix{}, lanes);
  return &op + 1;
}

const Op* insist_on_whole_warp(Warp& warp, const Op& op, Mask lanes) {
  if (lanes != kAllLanes) warp.runner().findings.part_of_warp(warp, lanes, warp.location(op));
  return &op + 1;
}

/// Slots: the address of a fragment, and its stride.
template <class A>
const Op* insist_on_one_matrix(Warp& warp, const Op& op, Mask lanes) {
  const Source<A> addresses(warp.at(op.slots[0]));
  const Source<uint32_t> strides(warp.at(op.slots[1]));
  const int first = first_lane(lanes);
  const A address = addresses[first];
  const uint32_t stride = strides[first];
  A difference = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) difference |= (addresses[lane] ^ address) | (strides[lane] ^ stride);
  if (difference == 0 || lanes != kAllLanes) return &op + 1;
  const Mask others = mask_of([&](int lane) { return addresses[lane] != address || strides[lane] != stride; });
  warp.runner().findings.lanes_disagree(warp, first_lane(others), warp.location(op));
  return &op + 1;
}

void emit_whole_warp(Builder& b) {
  gather_warp(b);
  b.emit(insist_on_whole_warp, {}, {}, Effect::goes_on).work = 0;
}

AccessSite take_matrix_access(Builder& b, AccessKind kind) {
  const std::optional<size_t> count = b.take_one_of({"x1", "x2", "x4"});
  if (!count || !b.take("m8n8") || !b.take("b16")) throw Unsupported{};
  return {.space = take_space(b),
          .kind = kind,
          .width = kMatrixRowBytes,
          .role = kind == AccessKind::load ? analysis::Role::read : analysis::Role::write,
          .matrices = static_cast<uint8_t>(1 << *count)};
}

}  // namespace

void take_whole_warp(Builder& b) {
  Builder::require(b.take("sync") && b.take("aligned"));
  if (!b.instruction().incidental) emit_whole_warp(b);
}

void agree_on_fragment(Builder& b) {
  const ptx::Operand& base = b.operand(1);
  const bool narrow = base.kind == ptx::Operand::Kind::reg && size_of(b.function().registers[base.index]) < 8;
  emit_whole_warp(b);
  b.emit(narrow ? insist_on_one_matrix<uint32_t> : insist_on_one_matrix<uint64_t>, {},
         {b.source(1, narrow ? ptx::Type::u32 : ptx::Type::u64), b.source(2, ptx::Type::u32)}, Effect::goes_on);
}

void load_matrix(Builder& b) {
  const AccessSite site = take_matrix_access(b, AccessKind::load);
  take_whole_warp(b);
  std::vector<Slot> results;
  for (const ptx::Operand& item : b.elements(0, site.matrices)) results.push_back(b.result(item, ptx::Type::b32));
  emit_access(b, b.take("trans") ? load_matrices<true> : load_matrices<false>, site, results, {}, address_operand(b, 1),
              Effect::goes_on);
}

void store_matrix(Builder& b) {
  const AccessSite site = take_matrix_access(b, AccessKind::store);
  take_whole_warp(b);
  std::vector<Slot> sources;
  for (const ptx::Operand& item : b.elements(1, site.matrices)) sources.push_back(b.source(item, ptx::Type::b32));
  emit_access(b, b.take("trans") ? store_matrices<true> : store_matrices<false>, site, {}, sources,
              address_operand(b, 0), Effect::goes_on);
}

void count_moved_matrices(Builder& b) {
  const AccessSite site = take_matrix_access(b, b.take("store") ? AccessKind::store : AccessKind::load);
  b.ignore({"sync", "aligned", "trans"});
  emit_access(b, count_matrices, site, {}, {}, address_operand(b, 0), Effect::goes_on);
}

void move_matrix(Builder& b) {
  Builder::require(b.take("m8n8") && b.take("trans") && b.take("b16"));
  take_whole_warp(b);
  b.emit(transpose_matrix, {b.result(0, ptx::Type::b32)}, {b.source(1, ptx::Type::b32)}, Effect::goes_on).work = 4;
}

}  // namespace warplab::emulator::ops
