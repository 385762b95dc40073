#include "grader/runtime/textures/rules.hpp"

#include <texture_types.h>

#include <algorithm>
#include <array>

#include "common/format.hpp"

namespace warplab::runtime {
namespace {

using device::TexelFormat;
using Sides = std::array<uint64_t, 3>;

// The largest of each kind, as an H100 has them.
constexpr Sides kLargestPlane{131072, 65536}, kLargestVolume{16384, 16384, 16384}, kDeepestVolume{8192, 8192, 32768},
    kLargestLayers{32768, 32768, 2048}, kLargestGather{32768, 32768}, kLargestSurfaceRow{32768},
    kLargestPitched{131072, 65000, 2097120}, kLargestLinear{1 << 30};

std::optional<TexelFormat> format_of(const wire::Channels& channels) {
  const int32_t bits = channels.bits[0];
  const auto count = static_cast<uint8_t>(std::count(channels.bits, channels.bits + 4, bits));
  const bool sized = bits == 16 || bits == 32 || (bits == 8 && channels.kind != cudaChannelFormatKindFloat);
  const bool rest_empty = std::all_of(channels.bits + count, channels.bits + 4, [](int32_t more) { return more == 0; });
  if (!sized || !rest_empty || count == 3 || static_cast<uint32_t>(channels.kind) > cudaChannelFormatKindFloat)
    return {};
  return TexelFormat{static_cast<TexelFormat::Kind>(channels.kind), static_cast<uint8_t>(bits), count};
}

Objection bad_channels() {
  return {cudaErrorInvalidChannelDescriptor,
          "a texel must have 1, 2 or 4 like channels of 8, 16 or 32 bits. Use float4 in place of float3, and int2 in "
          "place of double"};
}

bool is_within(const Sides& sides, const Sides& most) {
  return sides[0] <= most[0] && sides[1] <= most[1] && sides[2] <= most[2];
}

Objection too_large(const Sides& most) {
  std::string sides = grouped(most[0]);
  for (size_t i = 1; i < most.size() && most[i] != 0; ++i) sides += " by " + grouped(most[i]);
  return {.why = warplab::format("the largest of its kind is {} texels", sides)};
}

std::optional<Objection> objection_to_memory(const wire::TextureRecipe& recipe) {
  const wire::ArrayShape& shape = recipe.shape;
  if (recipe.resource_type == cudaResourceTypeArray) {
    if (recipe.address == 0) return Objection{cudaErrorInvalidResourceHandle, "its array was never made, or is freed"};
    return objection_to(shape);
  }
  const bool linear = recipe.resource_type == cudaResourceTypeLinear;
  if (recipe.surface != 0) return Objection{.why = "a surface must be over a CUDA array"};
  if (!linear && recipe.resource_type != cudaResourceTypePitch2D) return Objection{.why = "its resType is not set"};
  const std::optional<TexelFormat> format = format_of(shape.channels);
  if (!format) return bad_channels();
  if (recipe.address % kTextureAlignment != 0) {
    return Objection{.why =
                         warplab::format("its memory must start at a multiple of {} bytes, as what cudaMalloc returns "
                                         "does. This is {} past one",
                                         kTextureAlignment, counted(recipe.address % kTextureAlignment, "byte"))};
  }
  if (linear) {
    return shape.width / format->bytes() <= kLargestLinear[0] ? std::nullopt : std::optional(too_large(kLargestLinear));
  }
  if (recipe.pitch % kTexturePitchAlignment != 0 || recipe.pitch - 1 >= kLargestPitched[2]) {
    return Objection{
        .why = warplab::format("its pitch is {}, and must be a multiple of {} up to {}. Use cudaMallocPitch",
                               counted(recipe.pitch, "byte"), kTexturePitchAlignment, grouped(kLargestPitched[2]))};
  }
  if (shape.width == 0 || shape.height == 0) return Objection{.why = "its width or its height is 0"};
  if (!is_within({shape.width, shape.height}, kLargestPitched))
    return too_large({kLargestPitched[0], kLargestPitched[1]});
  return std::nullopt;
}

}  // namespace

std::optional<std::string> missing_feature(const wire::ArrayShape& shape) {
  if ((shape.flags & cudaArrayCubemap) != 0) return "cubemaps";
  if ((shape.flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0) return "sparse or unmapped CUDA arrays";
  if ((shape.flags & cudaArrayColorAttachment) != 0) return "graphics interoperation";
  if (shape.channels.kind > cudaChannelFormatKindNone) {
    return "a compressed, video or ready-normalised format of texel";
  }
  return std::nullopt;
}

std::optional<std::string> missing_feature(const wire::TextureRecipe& recipe) {
  if (recipe.resource_type == cudaResourceTypeMipmappedArray) return "mipmaps";
  if (recipe.has_view != 0) return "a texture's resource view";
  if (recipe.srgb != 0) return "sRGB textures";
  if (recipe.anisotropy > 1) return "anisotropic filtering";
  return missing_feature(recipe.shape);
}

std::optional<Objection> objection_to(const wire::ArrayShape& shape) {
  if (!format_of(shape.channels)) return bad_channels();
  const bool layered = (shape.flags & cudaArrayLayered) != 0, gathers = (shape.flags & cudaArrayTextureGather) != 0;
  if ((shape.flags & ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayTextureGather)) != 0) {
    return Objection{.why = "it has a flag that CUDA does not know"};
  }
  if (shape.width == 0) return Objection{.why = "its width is 0"};
  if (layered && shape.depth == 0)
    return Objection{.why = "a layered array needs cudaMalloc3DArray, with its layers as the depth"};
  if (!layered && shape.depth != 0 && shape.height == 0) return Objection{.why = "it has a depth, but no height"};
  if (gathers && (shape.height == 0 || shape.depth != 0))
    return Objection{.why = "an array for gathers must have two dimensions"};
  const bool surfaces = (shape.flags & cudaArraySurfaceLoadStore) != 0, surface_row = surfaces && shape.height == 0;
  const Sides& most = layered            ? kLargestLayers
                      : shape.depth != 0 ? kLargestVolume
                      : gathers          ? kLargestGather
                      : surface_row      ? kLargestSurfaceRow
                                         : kLargestPlane;
  const Sides sides{shape.width, shape.height, shape.depth};
  if (is_within(sides, most) || (most == kLargestVolume && !surfaces && is_within(sides, kDeepestVolume)))
    return std::nullopt;
  return too_large(most);
}

std::optional<Objection> objection_to(const wire::TextureRecipe& recipe) {
  if (std::optional<Objection> objection = objection_to_memory(recipe)) return objection;
  if (recipe.filter_mode > cudaFilterModeLinear || recipe.read_mode > cudaReadModeNormalizedFloat ||
      *std::max_element(recipe.address_modes, recipe.address_modes + 3) > cudaAddressModeBorder) {
    return Objection{.why = "a mode in its cudaTextureDesc is none of CUDA's. Fill the struct with zeros first"};
  }
  const bool floats = recipe.shape.channels.kind == cudaChannelFormatKindFloat;
  const bool scaled = recipe.read_mode == cudaReadModeNormalizedFloat;
  if (scaled && (floats || recipe.shape.channels.bits[0] == 32)) {
    return Objection{cudaErrorInvalidNormSetting, "cudaReadModeNormalizedFloat is only for integers of 8 or 16 bits"};
  }
  if (recipe.filter_mode == cudaFilterModeLinear && !floats && !scaled) {
    return Objection{cudaErrorInvalidFilterSetting,
                     "linear filtering needs floats, or small integers that are read with cudaReadModeNormalizedFloat"};
  }
  return std::nullopt;
}

device::Texels texels_of(const wire::ArrayShape& shape) {
  const TexelFormat format = format_of(shape.channels).value_or(TexelFormat{});
  return {.format = format,
          .width = static_cast<uint32_t>(shape.width),
          .height = static_cast<uint32_t>(shape.height),
          .depth = static_cast<uint32_t>(shape.depth),
          .pitch = shape.width * format.bytes(),
          .layered = (shape.flags & cudaArrayLayered) != 0,
          .for_surfaces = (shape.flags & cudaArraySurfaceLoadStore) != 0,
          .for_gathers = (shape.flags & cudaArrayTextureGather) != 0};
}

device::Texture texture_of(const wire::TextureRecipe& recipe) {
  using Storage = device::Texels::Storage;
  device::Texels texels = texels_of(recipe.shape);
  if (recipe.resource_type == cudaResourceTypeLinear) {
    const auto width = static_cast<uint32_t>(recipe.shape.width / texels.format.bytes());
    texels = {.storage = Storage::linear, .format = texels.format, .width = width};
  } else if (recipe.resource_type == cudaResourceTypePitch2D) {
    texels = {.storage = Storage::pitched,
              .format = texels.format,
              .width = texels.width,
              .height = texels.height,
              .pitch = recipe.pitch};
  }
  texels.first = recipe.address;
  device::Texture texture{.texels = texels,
                          .surface = recipe.surface != 0,
                          .filtered = recipe.filter_mode == cudaFilterModeLinear,
                          .normalised_coordinates = recipe.normalised_coordinates != 0,
                          .normalised_reads = recipe.read_mode == cudaReadModeNormalizedFloat};
  std::copy_n(recipe.address_modes, 3, texture.modes.begin());
  std::copy_n(recipe.border, 4, texture.border.begin());
  return texture;
}

int texture_attribute(uint64_t which) {
  struct Limit {
    const Sides& sides;
    std::array<int, 3> attributes;  ///< For each side, or 0.
  };
  static constexpr Limit kLimits[] = {
      {kLargestPlane, {cudaDevAttrMaxTexture1DWidth}},
      {kLargestPlane, {cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight}},
      {kLargestPlane, {cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight}},
      {kLargestVolume, {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth}},
      {kLargestVolume, {cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DDepth}},
      {kDeepestVolume,
       {cudaDevAttrMaxTexture3DWidthAlt, cudaDevAttrMaxTexture3DHeightAlt, cudaDevAttrMaxTexture3DDepthAlt}},
      {kLargestLayers, {cudaDevAttrMaxTexture1DLayeredWidth, 0, cudaDevAttrMaxTexture1DLayeredLayers}},
      {kLargestLayers, {cudaDevAttrMaxSurface1DLayeredWidth, 0, cudaDevAttrMaxSurface1DLayeredLayers}},
      {kLargestLayers,
       {cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight,
        cudaDevAttrMaxTexture2DLayeredLayers}},
      {kLargestLayers,
       {cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight,
        cudaDevAttrMaxSurface2DLayeredLayers}},
      {kLargestGather, {cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight}},
      {kLargestSurfaceRow, {cudaDevAttrMaxSurface1DWidth}},
      {kLargestPitched,
       {cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight, cudaDevAttrMaxTexture2DLinearPitch}},
      {kLargestLinear, {cudaDevAttrMaxTexture1DLinearWidth}},
  };
  if (which == cudaDevAttrTextureAlignment || which == cudaDevAttrSurfaceAlignment) return kTextureAlignment;
  if (which == cudaDevAttrTexturePitchAlignment) return kTexturePitchAlignment;
  for (const Limit& limit : kLimits) {
    for (size_t side = 0; side < 3; ++side) {
      if (which != 0 && static_cast<uint64_t>(limit.attributes[side]) == which)
        return static_cast<int>(limit.sides[side]);
    }
  }
  return 0;
}

}  // namespace warplab::runtime
