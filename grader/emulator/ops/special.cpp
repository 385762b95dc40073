// The special registers, such as %tid.x.

#include <unordered_map>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator::ops {
namespace {

using Reader = uint64_t (*)(const Warp&);

const device::Launch& launch_of(const Warp& warp) { return warp.runner().job().launch; }

template <uint32_t device::Dim3::*kAxis>
struct Axis {
  static uint64_t block_size(const Warp& warp) { return launch_of(warp).block.*kAxis; }
  static uint64_t grid_size(const Warp& warp) { return launch_of(warp).grid.*kAxis; }
  static uint64_t block_index(const Warp& warp) { return warp.block().index().*kAxis; }
};
using X = Axis<&device::Dim3::x>;
using Y = Axis<&device::Dim3::y>;
using Z = Axis<&device::Dim3::z>;

template <uint64_t kValue>
uint64_t always(const Warp& /*warp*/) {
  return kValue;
}
uint64_t clock(const Warp& warp) { return warp.block().clock(); }

// Each block is a cluster of its own.
const std::unordered_map<std::string_view, Reader> kUniform{
    {"%ntid.x", X::block_size},
    {"%ntid.y", Y::block_size},
    {"%ntid.z", Z::block_size},
    {"%nctaid.x", X::grid_size},
    {"%nctaid.y", Y::grid_size},
    {"%nctaid.z", Z::grid_size},
    {"%ctaid.x", X::block_index},
    {"%ctaid.y", Y::block_index},
    {"%ctaid.z", Z::block_index},
    {"%nclusterid.x", X::grid_size},
    {"%nclusterid.y", Y::grid_size},
    {"%nclusterid.z", Z::grid_size},
    {"%clusterid.x", X::block_index},
    {"%clusterid.y", Y::block_index},
    {"%clusterid.z", Z::block_index},
    {"%cluster_ctaid.x", always<0>},
    {"%cluster_ctaid.y", always<0>},
    {"%cluster_ctaid.z", always<0>},
    {"%cluster_nctaid.x", always<1>},
    {"%cluster_nctaid.y", always<1>},
    {"%cluster_nctaid.z", always<1>},
    {"%cluster_ctarank", always<0>},
    {"%cluster_nctarank", always<1>},
    {"%is_explicit_cluster", always<0>},
    {"%gridid", always<1>},
    {"%nwarpid", always<64>},
    {"%warpid", [](const Warp& warp) -> uint64_t { return warp.index(); }},
    {"%nsmid", [](const Warp& warp) -> uint64_t { return launch_of(warp).multiprocessors; }},
    {"%smid",
     [](const Warp& warp) { return warp.block().linear_index() % std::max(launch_of(warp).multiprocessors, 1U); }},
    {"%dynamic_smem_size", [](const Warp& warp) -> uint64_t { return launch_of(warp).dynamic_shared_bytes; }},
    {"%clock", clock},
    {"%clock64", clock},
    {"%globaltimer", clock},
    {"%globaltimer_lo", clock},
    {"%clock_hi", [](const Warp& warp) { return clock(warp) >> 32; }},
    {"%globaltimer_hi", [](const Warp& warp) { return clock(warp) >> 32; }},
    {kReservedSharedRegister, always<kSharedSpacing>},
    // Cooperative groups find the grid's barrier through these.
    {"%envreg0", always<0>},
    {"%envreg1", [](const Warp& warp) { return warp.runner().job().grid_workspace >> 32; }},
    {"%envreg2", [](const Warp& warp) { return warp.runner().job().grid_workspace & 0xffffffff; }},
};

template <class T>
const Op* read_uniform(Warp& warp, const Op& op, Mask lanes) {
  const auto value = static_cast<T>(reinterpret_cast<Reader>(op.immediate)(warp));
  set_lanes<T>(warp, op.slots[0], lanes, [=](int) { return value; });
  return &op + 1;
}

const Op* read_thread_index(Warp& warp, const Op& op, Mask lanes) {
  const uint32_t* index = warp.thread_index[op.index].data();
  set_lanes<uint32_t>(warp, op.slots[0], lanes, [=](int lane) { return index[lane]; });
  return &op + 1;
}

const Op* read_lane_index(Warp& warp, const Op& op, Mask lanes) {
  set_lanes<uint32_t>(warp, op.slots[0], lanes, [](int lane) { return lane; });
  return &op + 1;
}

/// `index` has bit 0 for the lanes below, bit 1 for the lane itself and bit 2 for those above.
const Op* read_lane_mask(Warp& warp, const Op& op, Mask lanes) {
  const uint32_t parts = op.index;
  set_lanes<uint32_t>(warp, op.slots[0], lanes, [=](int lane) {
    const Mask own = kLaneBits[lane];
    return (parts & 1 ? own - 1 : 0) | (parts & 2 ? own : 0) | (parts & 4 ? ~(own | (own - 1)) : 0);
  });
  return &op + 1;
}

const std::unordered_map<std::string_view, std::pair<Handler, uint32_t>> kPerLane{
    {"%tid.x", {read_thread_index, 0}},    {"%tid.y", {read_thread_index, 1}},    {"%tid.z", {read_thread_index, 2}},
    {"%laneid", {read_lane_index, 0}},     {"%lanemask_lt", {read_lane_mask, 1}}, {"%lanemask_eq", {read_lane_mask, 2}},
    {"%lanemask_le", {read_lane_mask, 3}}, {"%lanemask_gt", {read_lane_mask, 4}}, {"%lanemask_ge", {read_lane_mask, 6}},
};

/// For one of kUniform.
Effect effect_of_reading(std::string_view name) {
  if (name.starts_with("%clock") || name.starts_with("%globaltimer")) return Effect::any;
  if (name.starts_with("%ctaid") || name.starts_with("%clusterid") || name == "%smid") return Effect::reads_block;
  return name == "%warpid" ? Effect::reads_thread : Effect::none;
}

}  // namespace

void emit_special(Builder& b, Slot to, std::string_view name, ptx::Type type) {
  if (const auto found = kUniform.find(name); found != kUniform.end()) {
    const Effect effect = effect_of_reading(name);
    b.program().order_matters |= effect == Effect::any;
    const Handler handler = type == ptx::Type::pred
                                ? read_uniform<bool>
                                : for_bits(type, []<class U>(U) -> Handler { return read_uniform<U>; });
    b.emit(handler, {to}, {}, effect).immediate = reinterpret_cast<int64_t>(found->second);
    return;
  }
  const auto found = kPerLane.find(name);
  Builder::require(found != kPerLane.end() && slot_bytes(type) == slot_bytes(ptx::Type::u32));
  b.emit(found->second.first, {to}, {}, Effect::reads_thread).index = found->second.second;
}

}  // namespace warplab::emulator::ops
