// suld.b and sust.b, which move a CUDA array's bytes as they are. Their x counts bytes.

#include <bit>
#include <cstring>

#include "common/format.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/texels.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

constexpr int kWorkOfSurfaceLane = 1;  // In the units of Launch::work_limit.

enum class Boundary : uint8_t { trap, clamp, zero };

struct SurfaceForm {
  Geometry geometry;
  Boundary boundary = Boundary::trap;
  uint8_t length = 1;  ///< Its registers, which come first among the op's slots.
};

SurfaceForm surface_form(const Op& op) { return std::bit_cast<SurfaceForm>(static_cast<int32_t>(op.immediate)); }

bool surface_fits(Warp& warp, const Op& op, int lane, const device::Texels& texels) {
  const Geometry given = surface_form(op).geometry, own = geometry_of(texels);
  // A plane's coordinates reach the first slice of a volume.
  if (given.axes == own.axes || (given.axes == 2 && own.axes == 3)) return true;
  const char* action = site_of(warp, op).kind == AccessKind::load ? "read" : "write";
  report_wrong_call(warp, op, lane, "surf" + given.suffix() + action, texels, "surf" + own.suffix() + action);
  return false;
}

/// Empty if the lane reaches nothing, which is reported unless it asked for that.
std::optional<Address> surface_address(Warp& warp, const Op& op, int lane, const device::Texels& texels) {
  const SurfaceForm form = surface_form(op);
  const AccessSite& site = site_of(warp, op);
  const auto source = [&](int i) { return warp.lanes_of<int32_t>(op.slots[form.length + 1 + i])[lane]; };
  std::array<int64_t, 3> given{};
  for (int axis = 0; axis < form.geometry.axes; ++axis) given[axis] = source(form.geometry.layered + axis);
  if (form.geometry.layered) given[2] = static_cast<uint16_t>(source(0));
  const int64_t width = site.width, row = static_cast<int64_t>(texels.pitch);
  const std::array<int64_t, 3> last{(row / width - 1) * width, texels.rows() - 1, texels.slices() - 1};
  std::array<int64_t, 3> at{};
  for (int axis = 0; axis < 3; ++axis) at[axis] = std::min(std::max<int64_t>(given[axis], 0), last[axis]);

  const bool aligned = given[0] % width == 0;
  if (aligned && at[0] >= 0 && (at == given || form.boundary == Boundary::clamp)) {
    return texels.first + (at[2] * texels.rows() + at[1]) * row + at[0];
  }
  if (aligned && form.boundary != Boundary::trap) return std::nullopt;
  const int axis = !aligned || at[0] != given[0] ? 0 : at[1] != given[1] ? 1 : 2;
  const std::string cause =
      !aligned ? warplab::format("which is no multiple of {0}. A surface's x counts bytes: multiply the column by {0}",
                                 width)
      : axis == 0 ? warplab::format("whose rows have {}. Its x counts bytes", counted(row, "byte"))
                  : "which has " + counted(last[axis] + 1, axis == 1        ? "row"
                                                           : texels.layered ? "layer"
                                                                            : "slice");
  warp.runner().findings.bad_texel(
      aligned ? device::Hazard::out_of_bounds : device::Hazard::misaligned, warp, lane, site.where,
      warplab::format("{} {} at {} = {} of a surface, {}.", analysis::verb(site.kind), counted(width, "byte"),
                      axis == 2 && form.geometry.layered ? "layer" : std::array{"x", "y", "z"}[axis],
                      analysis::with_sign(given[axis]), cause));
  return std::nullopt;
}

/// Moves each lane's bytes between `staging` and its address. A card pads an array's rows and we do not, so an access
/// that is wider than a texel may be misaligned here alone. It then goes in pieces.
void move_pieces(Warp& warp, const Op& op, const device::Texels& texels, std::array<Address, kWarpSize>& addresses,
                 Mask lanes, Staging& staging) {
  const bool loads = site_of(warp, op).kind == AccessKind::load;
  const size_t width = site_of(warp, op).width, piece = std::min<size_t>(width, texels.pitch & -texels.pitch);
  for (size_t done = 0; done < width; done += piece) {
    const auto staged = [&](int lane) { return &staging.bytes[lane * width + done]; };
    Staging incoming;
    for (const int lane : Lanes(loads ? 0 : lanes)) std::memcpy(&incoming.bytes[lane * piece], staged(lane), piece);
    const uint32_t site = op.index + 2 * std::countr_zero(width / piece) + (done != 0);
    const Target target =
        warp.runner().memory.resolve(warp, site, reinterpret_cast<const std::byte*>(addresses.data()),
                                     static_cast<int64_t>(done), lanes, loads ? nullptr : incoming.bytes.data());
    for (const int lane : Lanes(target.shape.active)) {
      std::byte* const bytes = target.base + target.shape.offsets[lane];
      std::memcpy(loads ? staged(lane) : bytes, loads ? bytes : staged(lane), piece);
    }
  }
}

void reach_surface(Warp& warp, const Op& op, Mask lanes, Staging& staging) {
  const uint64_t* handles = warp.lanes_of<uint64_t>(op.slots[surface_form(op).length]);
  warp.runner().work_left -= int64_t{kWorkOfSurfaceLane} * std::popcount(lanes);
  for (Mask rest = lanes; rest != 0;) {
    const int first = first_lane(rest);
    const Mask group = lanes_with_one_handle(handles, rest);
    rest &= ~group;
    const device::Texture* surface = object_of(warp, op, first, handles[first], /*surface=*/true);
    if (surface == nullptr || !surface_fits(warp, op, first, surface->texels)) continue;
    alignas(32) std::array<Address, kWarpSize> addresses{};
    Mask inside = 0;
    for (const int lane : Lanes(group)) {
      const std::optional<Address> address = surface_address(warp, op, lane, surface->texels);
      addresses[lane] = address.value_or(0);
      inside |= Mask{address.has_value()} << lane;
    }
    if (inside != 0) move_pieces(warp, op, surface->texels, addresses, inside, staging);
  }
}

/// Where a register holds a lane's value. Values narrower than a word are at its start.
std::byte* held_at(const Warp& warp, Slot slot, int lane, size_t size) {
  return warp.at(slot) + lane * std::max<size_t>(size, 4);
}

const Op* run_surface_load(Warp& warp, const Op& op, Mask lanes) {
  const size_t length = surface_form(op).length, width = site_of(warp, op).width, size = width / length;
  Staging staging{};
  reach_surface(warp, op, lanes, staging);
  for (size_t i = 0; i < length; ++i) {
    for (const int lane : Lanes(lanes)) {
      std::byte* to = held_at(warp, op.slots[i], lane, size);
      std::memset(to, 0, 4);
      std::memcpy(to, &staging.bytes[lane * width + i * size], size);
    }
  }
  return &op + 1;
}

const Op* run_surface_store(Warp& warp, const Op& op, Mask lanes) {
  const size_t length = surface_form(op).length, width = site_of(warp, op).width, size = width / length;
  Staging staging{};
  for (size_t i = 0; i < length; ++i) {
    for (const int lane : Lanes(lanes)) {
      std::memcpy(&staging.bytes[lane * width + i * size], held_at(warp, op.slots[i], lane, size), size);
    }
  }
  reach_surface(warp, op, lanes, staging);
  note_store(warp);
  return &op + 1;
}

}  // namespace

void access_surface(Builder& b) {
  const bool loads = b.instruction().opcode == "suld";
  Builder::require(b.take("b"));
  const Geometry geometry = take_geometry(b);
  const auto boundary = static_cast<Boundary>(b.take_one_of({"trap", "clamp", "zero"}).value_or(0));
  b.take_one_of({"ca", "cg", "cs", "cv", "wb", "wt"});
  b.take_one_of({"v2", "v4"});
  const ptx::Type type = b.take_type();
  const uint32_t length = b.instruction().vector_length(), width = size_of(type) * length;
  Builder::require(type != ptx::Type::pred && width <= 16 && length <= 4);

  std::vector<Slot> values;
  for (const ptx::Operand& element : b.elements(loads ? 0 : 1, length)) {
    values.push_back(loads ? b.result(element, type) : b.source(element, type));
  }
  std::vector<Slot> sources = texel_sources(b, loads ? 1 : 0, geometry);
  if (!loads) sources.insert(sources.begin(), values.begin(), values.end());
  Op& op = loads ? b.emit(run_surface_load, values, sources, Effect::goes_on)
                 : b.emit(run_surface_store, {}, sources, Effect::goes_on);
  op.immediate = std::bit_cast<int32_t>(SurfaceForm{geometry, boundary, static_cast<uint8_t>(length)});
  op.index = static_cast<uint32_t>(b.program().sites.size());
  // For each size of piece, a site for the first and one for the rest.
  for (uint32_t i = 0; width >> i / 2 != 0; ++i) {
    b.add_site({.space = ptx::Space::global,
                .kind = loads ? AccessKind::load : AccessKind::store,
                .width = width >> i / 2,
                .role = loads ? analysis::Role::read : analysis::Role::write,
                .texel = true,
                .further_texel = i % 2 != 0});
  }
}

}  // namespace warplab::emulator::ops
