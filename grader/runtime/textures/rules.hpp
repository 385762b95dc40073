#pragma once

#include <driver_types.h>

#include <optional>
#include <string>

#include "common/wire/textures.hpp"
#include "grader/device/texture.hpp"

// Which arrays, textures and surfaces CUDA makes, and its error for the rest.

namespace warplab::runtime {

inline constexpr uint64_t kTextureAlignment = 512, kTexturePitchAlignment = 32;

struct Objection {
  cudaError_t error = cudaErrorInvalidValue;
  std::string why;  ///< Follows "because".
};

/// The feature that it asks for and warplab lacks, if there is one: "cubemaps".
std::optional<std::string> missing_feature(const wire::ArrayShape& shape);
std::optional<std::string> missing_feature(const wire::TextureRecipe& recipe);

std::optional<Objection> objection_to(const wire::ArrayShape& shape);
/// Whether the memory exists is for the caller to say.
std::optional<Objection> objection_to(const wire::TextureRecipe& recipe);

// These two are only for what meets no objection.
device::Texels texels_of(const wire::ArrayShape& shape);
device::Texture texture_of(const wire::TextureRecipe& recipe);

/// The value of a cudaDeviceAttr that limits textures or surfaces; 0 for any other.
int texture_attribute(uint64_t which);

}  // namespace warplab::runtime
