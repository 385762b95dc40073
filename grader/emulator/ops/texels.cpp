#include "grader/emulator/ops/texels.hpp"

#include "common/format.hpp"

namespace warplab::emulator::ops {

Geometry geometry_of(const device::Texels& texels) {
  return {static_cast<uint8_t>(texels.height == 0 ? 1 : texels.depth == 0 || texels.layered ? 2 : 3), texels.layered};
}

Geometry take_geometry(Builder& b) {
  const std::optional<size_t> found = b.take_one_of({"1d", "2d", "3d", "a1d", "a2d"});
  if (!found) throw Unsupported{};
  return {static_cast<uint8_t>(*found % 3 + 1), *found >= 3};
}

std::vector<Slot> texel_sources(Builder& b, size_t operand, Geometry geometry) {
  const ptx::Operand& whole = b.operand(operand);
  Builder::require(whole.kind == ptx::Operand::Kind::address && whole.items.size() == 2 &&
                   whole.items[0].kind == ptx::Operand::Kind::reg);
  const ptx::Operand& place = whole.items[1];
  const std::span<const ptx::Operand> given =
      place.kind == ptx::Operand::Kind::vector ? place.items : std::span(&place, 1);
  const size_t count = geometry.axes + geometry.layered;
  Builder::require(given.size() >= count);
  std::vector<Slot> sources{b.source(whole.items[0], ptx::Type::u64)};
  for (const ptx::Operand& coordinate : given.first(count)) {
    const bool whole_number = coordinate.kind == ptx::Operand::Kind::integer;
    sources.push_back(b.source(coordinate, whole_number ? ptx::Type::s32 : ptx::Type::f32));
  }
  return sources;
}

Mask lanes_with_one_handle(const uint64_t* handles, Mask lanes) {
  const uint64_t first = handles[first_lane(lanes)];
  Mask same = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) same |= Mask{handles[lane] == first} << lane;
  return same & lanes;
}

const device::Texture* object_of(Warp& warp, const Op& op, int lane, uint64_t handle, bool surface) {
  const TextureTable& table = warp.runner().job().memory.textures;
  const device::Texture* found = table.find(handle);
  if (found != nullptr && found->surface == surface) return found;
  const char* kind = surface ? "surface" : "texture";
  const bool destroyed = table.was_destroyed(handle);
  warp.runner().findings.bad_texel(
      destroyed ? device::Hazard::use_after_free : device::Hazard::invalid_address, warp, lane, warp.location(op),
      destroyed ? warplab::format("uses a {} object that has already been destroyed.", kind)
      : found != nullptr
          ? warplab::format("uses a {} object as if it were a {}.", surface ? "texture" : "surface", kind)
          : warplab::format("uses a {} object that was never made. Check what cudaCreate{}Object returned.", kind,
                            surface ? "Surface" : "Texture"));
  return nullptr;
}

void report_wrong_call(Warp& warp, const Op& op, int lane, const std::string& call, const device::Texels& texels,
                       const std::string& fitting) {
  using Storage = device::Texels::Storage;
  const std::string what = texels.storage == Storage::linear ? "linear memory"
                           : texels.storage == Storage::pitched
                               ? "pitched memory"
                               : warplab::format("a {}CUDA array of {}", texels.layered ? "layered " : "",
                                                 counted(geometry_of(texels).axes, "dimension"));
  warp.runner().findings.bad_texel(
      device::Hazard::invalid_address, warp, lane, warp.location(op),
      warplab::format("calls {} on {}. A card reports no error and reaches no texel: use {}.", call, what, fitting));
}

}  // namespace warplab::emulator::ops
