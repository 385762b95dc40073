// tex and tld4. Each corner of a filter's box is one access of the warp, so observers need know nothing of textures.

#include <bit>
#include <cstring>

#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/texels.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/textures/filter.hpp"

namespace warplab::emulator::ops {
namespace {

constexpr int kChannels = 4;
/// An instruction has a site for each size that a texel can have, from 1 to 16 bytes, and again for further texels.
constexpr uint32_t kTexelSizes = 5;
constexpr int kWorkOfTexel = 2;  // In the units of Launch::work_limit.

struct FetchForm {
  Geometry geometry;
  bool whole_numbers = false;  ///< The coordinates are a texel's own, and no address mode or filter applies.
  int8_t gathered = -1;        ///< The channel, for tld4.
};

/// One instruction's work for the lanes that share a texture.
class Fetch {
 public:
  using Results = std::array<std::array<uint32_t, kWarpSize>, kChannels>;

  Fetch(Warp& warp, const Op& op, const device::Texture& texture, Mask lanes)
      : warp_(warp), op_(op), texture_(texture), texels_(texture.texels), lanes_(lanes) {}

  void run(Results& results) {
    if (!fits()) return;
    const int corners = locate();
    for (int channel = 0; channel < texels_.format.channels; ++channel) {
      border_[channel] = form_.whole_numbers ? 0 : border_channel(texture_, channel);
    }
    for (int corner = 0; corner < corners; ++corner) load(corner);
    for (const int lane : Lanes(lanes_)) {
      if (form_.gathered >= 0) {
        gather_corners(lane, results);
        continue;
      }
      for (int channel = 0; channel < texels_.format.channels; ++channel) {
        const uint32_t* stored = stored_[lane][channel].data();
        results[channel][lane] = corners == 1 ? read_channel(texture_, *stored)
                                              : blend_channel(texture_, std::span(taps_[lane]).first(corners), stored);
      }
    }
  }

 private:
  /// A card has textures of one, two and three axes, and serves a call of one kind from no other.
  bool fits() const {
    const Geometry& given = form_.geometry;
    const bool linear = texels_.storage == device::Texels::Storage::linear;
    const int axes = given.axes == 1 && !given.layered && !form_.whole_numbers ? 2 : given.axes;
    if (axes == axes_of(texels_) && (form_.whole_numbers || !linear)) return true;
    const std::string call = form_.gathered >= 0                      ? "tex2Dgather"
                             : form_.whole_numbers && given.axes == 1 ? "tex1Dfetch"
                                                                      : "tex" + given.suffix();
    report_wrong_call(warp_, op_, first_lane(lanes_), call, texels_,
                      linear ? "tex1Dfetch" : "tex" + geometry_of(texels_).suffix());
    return false;
  }

  template <class T>
  std::array<T, 3> point_of(int lane) const {
    std::array<T, 3> point{};
    for (int axis = 0; axis < form_.geometry.axes; ++axis) {
      point[axis] = warp_.lanes_of<T>(op_.slots[kChannels + 1 + form_.geometry.layered + axis])[lane];
    }
    return point;
  }

  int64_t offset_of_whole_numbers(int lane, uint32_t layer) const {
    const auto [x, y, z] = point_of<uint32_t>(lane);
    if (x >= texels_.width || y >= texels_.rows() || z >= texels_.slices()) return Tap::kBorder;
    const uint64_t slice = z + std::min(layer, texels_.slices() - 1);
    return static_cast<int64_t>((slice * texels_.rows() + y) * texels_.pitch + uint64_t{x} * texels_.format.bytes());
  }

  /// Returns how many taps each lane has.
  int locate() {
    const Locator locator(texture_);
    const bool spreads = !form_.whole_numbers && (texture_.filtered || form_.gathered >= 0);
    for (const int lane : Lanes(lanes_)) {
      const uint32_t layer = form_.geometry.layered ? warp_.lanes_of<uint32_t>(op_.slots[kChannels + 1])[lane] : 0;
      if (spreads) {
        locator.around(point_of<float>(lane), layer, taps_[lane]);
      } else {
        taps_[lane][0] = {.offset = form_.whole_numbers ? offset_of_whole_numbers(lane, layer)
                                                        : locator.nearest(point_of<float>(lane), layer),
                          .used = true};
      }
    }
    return spreads ? locator.corners() : 1;
  }

  void load(int corner) {
    const device::TexelFormat& format = texels_.format;
    alignas(32) std::array<Address, kWarpSize> addresses{};
    Mask inside = 0;
    for (const int lane : Lanes(lanes_)) {
      const Tap& tap = taps_[lane][corner];
      addresses[lane] = texels_.first + tap.offset;
      inside |= Mask{tap.offset != Tap::kBorder && (tap.used || form_.gathered >= 0)} << lane;
      for (int channel = 0; channel < format.channels; ++channel) stored_[lane][channel][corner] = border_[channel];
    }
    Runner& runner = warp_.runner();
    runner.work_left -= int64_t{kWorkOfTexel} * std::popcount(lanes_);
    if (inside == 0) return;
    const uint32_t site = op_.index + std::countr_zero(format.bytes()) + kTexelSizes * std::exchange(loaded_, true);
    const Target target =
        runner.memory.resolve(warp_, site, reinterpret_cast<const std::byte*>(addresses.data()), 0, inside, nullptr);
    const size_t size = format.bits / 8;
    for (const int lane : Lanes(target.shape.active)) {
      const std::byte* from = target.base + target.shape.offsets[lane];
      for (int channel = 0; channel < format.channels; ++channel, from += size) {
        uint32_t& to = stored_[lane][channel][corner] = std::to_integer<uint32_t>(*from);
        if (size == 2) std::memcpy(&to, from, 2);
        if (size == 4) std::memcpy(&to, from, 4);
      }
    }
  }

  void gather_corners(int lane, Results& results) const {
    if (form_.gathered >= texels_.format.channels) return;
    constexpr std::array<int, kChannels> kAnticlockwise{2, 3, 1, 0};
    for (int i = 0; i < kChannels; ++i) {
      results[i][lane] = read_channel(texture_, stored_[lane][form_.gathered][kAnticlockwise[i]]);
    }
  }

  Warp& warp_;
  const Op& op_;
  const FetchForm form_ = std::bit_cast<FetchForm>(static_cast<int32_t>(op_.immediate));
  const device::Texture& texture_;
  const device::Texels& texels_;
  const Mask lanes_;
  bool loaded_ = false;
  std::array<uint32_t, kChannels> border_{};
  std::array<Taps, kWarpSize> taps_;
  std::array<std::array<std::array<uint32_t, 8>, kChannels>, kWarpSize> stored_;  ///< By lane, channel and corner.
};

const Op* run_fetch(Warp& warp, const Op& op, Mask lanes) {
  Fetch::Results results{};
  const uint64_t* handles = warp.lanes_of<uint64_t>(op.slots[kChannels]);
  for (Mask rest = lanes; rest != 0;) {
    const int lane = first_lane(rest);
    const Mask group = lanes_with_one_handle(handles, rest);
    if (const device::Texture* texture = object_of(warp, op, lane, handles[lane], /*surface=*/false)) {
      Fetch(warp, op, *texture, group).run(results);
    }
    rest &= ~group;
  }
  for (int i = 0; i < kChannels; ++i) {
    set_lanes<uint32_t>(warp, op.slots[i], lanes, [&](int lane) { return results[i][lane]; });
  }
  return &op + 1;
}

}  // namespace

void fetch_texels(Builder& b) {
  FetchForm form;
  size_t operands = 2;
  if (b.instruction().opcode == "tld4") {
    form.gathered = static_cast<int8_t>(b.take_one_of({"r", "g", "b", "a"}).value_or(kChannels));
  } else {
    // Without mipmaps, a level or a gradient changes nothing.
    operands += b.take_one_of({"base", "level", "grad"}).value_or(0);
  }
  form.geometry = take_geometry(b);
  Builder::require(b.take("v4") && size_of(b.take_type()) == 4 && b.operand_count() == operands);
  form.whole_numbers = b.take_type() == ptx::Type::s32;
  Builder::require(form.gathered < 0 || (form.gathered < kChannels && form.geometry.axes == 2 && !form.whole_numbers));

  std::vector<Slot> results;
  for (const ptx::Operand& element : b.elements(0, kChannels)) results.push_back(b.result(element, ptx::Type::b32));
  Op& op = b.emit(run_fetch, results, texel_sources(b, 1, form.geometry), Effect::goes_on);
  op.immediate = std::bit_cast<int32_t>(form);
  op.index = static_cast<uint32_t>(b.program().sites.size());
  for (uint32_t i = 0; i < 2 * kTexelSizes; ++i) {
    b.add_site({.space = ptx::Space::global,
                .width = 1U << i % kTexelSizes,
                .texel = true,
                .fetches = true,
                .further_texel = i >= kTexelSizes,
                .samples = !form.whole_numbers});
  }
}

}  // namespace warplab::emulator::ops
