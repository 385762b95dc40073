// Texture and surface objects. The supervisor judges them; what they were made from is kept here, to be asked for.
#include <texture_types.h>

#include <cstring>

#include "grader/standin/list.hpp"
#include "grader/standin/textures/arrays.hpp"

extern "C" cudaError_t cudaDeviceGetAttribute(int* value, int attribute, int device);

namespace warplab::standin {
namespace {

/// All that a cudaResourceDesc has before CUDA 13, which made it longer.
constexpr size_t kResourceBytes = offsetof(cudaResourceDesc, res) + sizeof(cudaResourceDesc{}.res.pitch2D);

struct Object {
  uint64_t handle = 0;
  char resource[kResourceBytes]{};
  cudaTextureDesc sampling{};

  bool operator==(const Object& other) const { return handle == other.handle; }
};

pthread_mutex_t objects_mutex = PTHREAD_MUTEX_INITIALIZER;
LastingList<Object> objects;

wire::TextureRecipe recipe_over(const cudaResourceDesc& resource) {
  wire::TextureRecipe recipe{.resource_type = resource.resType};
  if (resource.resType == cudaResourceTypeArray) {
    const Array array = find_array(resource.res.array.array);
    recipe.address = array.address;
    recipe.shape = array.shape;
  } else if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    recipe.address = address_of(linear.devPtr);
    recipe.shape = {.channels = channels_of(linear.desc), .width = linear.sizeInBytes};
  } else if (resource.resType == cudaResourceTypePitch2D) {
    const auto& pitched = resource.res.pitch2D;
    recipe.address = address_of(pitched.devPtr);
    recipe.shape = {.channels = channels_of(pitched.desc), .width = pitched.width, .height = pitched.height};
    recipe.pitch = pitched.pitchInBytes;
  }
  return recipe;
}

cudaError_t create(uint64_t* handle, const wire::TextureRecipe& recipe, const cudaResourceDesc& resource,
                   const cudaTextureDesc& sampling) {
  const Exchange exchange(wire::CreateTexture{}, &recipe, sizeof recipe);
  if (exchange.error() != cudaSuccess) return remember(exchange.error());
  Object object{.handle = exchange.answer<wire::Number>().value, .sampling = sampling};
  std::memcpy(object.resource, &resource, kResourceBytes);
  const Lock lock(objects_mutex);
  objects->remove(object);  // From before a cudaDeviceReset.
  objects->add(object);
  *handle = object.handle;
  return cudaSuccess;
}

template <class Give>
cudaError_t describe(uint64_t handle, const void* to, Give give) {
  const Lock lock(objects_mutex);
  const size_t index = objects->index_of({handle});
  if (to == nullptr || index == objects->size()) return remember(cudaErrorInvalidValue);
  give((*objects)[index]);
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaCreateTextureObject(uint64_t* handle, const cudaResourceDesc* resource, const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  if (handle == nullptr || resource == nullptr) return remember(cudaErrorInvalidValue);
  if (sampling == nullptr) return remember(cudaErrorInvalidResourceHandle);
  wire::TextureRecipe recipe = recipe_over(*resource);
  std::memcpy(recipe.address_modes, sampling->addressMode, sizeof recipe.address_modes);
  std::memcpy(recipe.border, sampling->borderColor, sizeof recipe.border);
  recipe.filter_mode = sampling->filterMode;
  recipe.read_mode = sampling->readMode;
  recipe.normalised_coordinates = sampling->normalizedCoords;
  recipe.srgb = sampling->sRGB;
  recipe.anisotropy = sampling->maxAnisotropy;
  recipe.has_view = view != nullptr;
  return create(handle, recipe, *resource, *sampling);
}

cudaError_t cudaCreateSurfaceObject(uint64_t* handle, const cudaResourceDesc* resource) {
  if (handle == nullptr || resource == nullptr) return remember(cudaErrorInvalidValue);
  wire::TextureRecipe recipe = recipe_over(*resource);
  recipe.surface = 1;
  return create(handle, recipe, *resource, {});
}

cudaError_t cudaDestroyTextureObject(uint64_t handle) {
  const cudaError_t error = ask(wire::DestroyTexture{{}, handle});
  const Lock lock(objects_mutex);
  objects->remove({handle});
  return error;
}
cudaError_t cudaDestroySurfaceObject(uint64_t handle) { return cudaDestroyTextureObject(handle); }

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, uint64_t handle) {
  return describe(handle, resource,
                  [&](const Object& object) { std::memcpy(resource, object.resource, kResourceBytes); });
}
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, uint64_t handle) {
  return cudaGetTextureObjectResourceDesc(resource, handle);
}
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, uint64_t handle) {
  return describe(handle, sampling, [&](const Object& object) { *sampling = object.sampling; });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* width, const cudaChannelFormatDesc* format, int device) {
  if (width == nullptr || format == nullptr) return remember(cudaErrorInvalidValue);
  int most = 0;
  const cudaError_t error = cudaDeviceGetAttribute(&most, cudaDevAttrMaxTexture1DLinearWidth, device);
  *width = most;
  return error;
}

}  // extern "C"
}  // namespace warplab::standin
