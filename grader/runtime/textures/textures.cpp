#include "grader/runtime/textures/textures.hpp"

#include <cstring>

#include "common/error.hpp"
#include "common/format.hpp"

namespace warplab::runtime {
namespace {

/// A card has room for about a million, and for many more than a program that destroys its own ever holds.
constexpr size_t kMostTextures = 1 << 19;

const char* reason_for(wire::BadArrayCopy::Why why) {
  using Why = wire::BadArrayCopy::Why;
  switch (why) {
    case Why::no_array: return "its array was never made, or is freed";
    case Why::wrong_direction: return "its cudaMemcpyKind puts the array on the host";
    case Why::outside_in_bytes: return "it reaches outside the array. Its width and its offset in x are in bytes";
    case Why::outside_in_elements:
      return "it reaches outside the array. With an array, cudaMemcpy3D's extent is in elements, not bytes";
    case Why::pitch:
      return "its rows do not fit the other side's pitch, which is in bytes, or its slices that side's height";
    case Why::ends:
      return "each side of a cudaMemcpy3D needs an array or a pointer, and not both. Fill the struct with zeros first";
    default: return "the two arrays have texels of different sizes";
  }
}

}  // namespace

bool Textures::refuses(const std::optional<std::string>& feature) {
  if (!feature) return false;
  context_.ledger.stop(Ending::unsupported,
                       warplab::format("This program uses {}, which warplab does not support.", *feature));
  return true;
}

cudaError_t Textures::turn_down(std::string_view call, const Objection& objection) {
  context_.ledger.add(Violation::Kind::bad_argument,
                      warplab::format("{} failed and did nothing, because {}.", call, objection.why));
  return objection.error;
}

void Textures::explain(const wire::BadArrayCopy& copy) {
  turn_down("A copy to or from a CUDA array", {.why = reason_for(copy.why)});
}

Answer<device::Address> Textures::allocate_array(const wire::ArrayShape& shape) {
  if (refuses(missing_feature(shape))) return {};
  if (const auto objection = objection_to(shape)) return {turn_down("A call to allocate a CUDA array", *objection)};
  return memory_.allocate(wire::Memory::device, texels_of(shape).bytes(), 0, "CUDA array");
}

Answer<uint64_t> Textures::create(std::string_view payload) {
  wire::TextureRecipe recipe{};
  if (payload.size() != sizeof recipe) {
    context_.ledger.stop_forged();
    return {};
  }
  std::memcpy(&recipe, payload.data(), sizeof recipe);
  const char* call = recipe.surface != 0 ? "cudaCreateSurfaceObject" : "cudaCreateTextureObject";
  if (refuses(missing_feature(recipe))) return {};
  if (const auto objection = objection_to(recipe)) return {turn_down(call, *objection)};

  const device::Texture texture = texture_of(recipe);
  const Block* block = memory_.find(recipe.address);
  if (block == nullptr) return {turn_down(call, {.why = "its pointer is not to device memory"})};
  if (texture.texels.storage == device::Texels::Storage::array &&
      (block->owner != Block::Owner::program || block->first != recipe.address ||
       block->size != texture.texels.bytes())) {
    context_.ledger.stop_forged();
    return {};
  }
  if (live_.size() == kMostTextures) {
    return {turn_down(call, {cudaErrorMemoryAllocation, "too many objects were never destroyed"})};
  }
  const uint64_t handle = context_.device.create_texture(texture);
  if (handle == 0 && context_.graded) throw Error("The device has no room for another texture or surface.");
  if (handle == 0) return {cudaErrorMemoryAllocation};
  live_.insert(handle);
  return {cudaSuccess, handle};
}

void Textures::destroy(uint64_t handle) {
  if (live_.erase(handle) != 0) context_.device.destroy_texture(handle);
}

}  // namespace warplab::runtime
