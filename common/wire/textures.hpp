#pragma once

#include "common/wire/messages.hpp"

/// The calls about CUDA arrays, textures and surfaces. An array is an allocation that holds its texels row after row,
/// so copying and freeing need no calls of their own.
namespace warplab::wire {

/// As cudaChannelFormatDesc.
struct Channels {
  int32_t bits[4];
  int32_t kind;
};

struct ArrayShape {
  Channels channels;
  uint32_t flags;
  uint64_t width, height, depth;
};

/// Answers with the address.
struct AllocateArray : Call<Op::allocate_array, Number> {
  ArrayShape shape;
};

/// A copy to or from an array that the stand-in has turned down, so that the report can explain it.
struct BadArrayCopy : Call<Op::bad_array_copy> {
  enum class Why : uint64_t { no_array, wrong_direction, outside_in_bytes, outside_in_elements, pitch, ends, formats };
  Why why;
};

/// All that cudaCreateTextureObject or cudaCreateSurfaceObject was given.
struct TextureRecipe {
  uint32_t surface;
  uint32_t resource_type;  ///< A cudaResourceType.
  uint64_t address;        ///< 0 if an array was wanted, and there is none.
  ArrayShape shape;        ///< For linear memory, the width is in bytes.
  uint64_t pitch;
  uint32_t address_modes[3], filter_mode, read_mode, normalised_coordinates, srgb, anisotropy, has_view;
  uint32_t border[4];
};

/// The payload is a TextureRecipe. Answers with the handle.
struct CreateTexture : Call<Op::create_texture, Number> {};

struct DestroyTexture : Call<Op::destroy_texture> {
  uint64_t handle;
};

}  // namespace warplab::wire
