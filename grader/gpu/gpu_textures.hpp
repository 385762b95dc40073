#pragma once

#include <map>
#include <vector>

#include "grader/device/texture.hpp"
#include "grader/gpu/driver.hpp"

namespace warplab::gpu {

/// One program's texture and surface objects on the GPU. They go with this object.
///
/// To the runtime a CUDA array is a plain allocation, so that copies need nothing new. A card wants its own layout. So
/// each array has a twin that kernels use, and whichever of the two is behind is brought up to date when it is needed.
class GpuTextures {
 public:
  explicit GpuTextures(const Driver& driver) : driver_(driver) {}
  GpuTextures(const GpuTextures&) = delete;
  GpuTextures& operator=(const GpuTextures&) = delete;
  ~GpuTextures();

  /// As Device::create_texture.
  uint64_t create(const device::Texture& texture);
  void destroy(uint64_t handle);

  void before_read(device::Address address);
  void before_write(device::Address address);
  void before_launch();
  /// The allocation is about to be freed.
  void forget(device::Address first_byte);

 private:
  struct Twin {
    enum class Newer : uint8_t { neither, allocation, twin };

    device::Texels texels;
    CUarray array = nullptr;
    Newer newer = Newer::allocation;

    bool holds(device::Address address) const { return address - texels.first < texels.bytes(); }
  };

  /// Null if the card is full.
  CUarray twin_of(const device::Texels& texels);
  /// Copies the newer of the two over the other.
  void reconcile(Twin& twin);

  const Driver& driver_;
  const Library& library = driver_.library;
  WARPLAB_IMPORT(cuArray3DCreate);
  WARPLAB_IMPORT(cuArrayDestroy);
  WARPLAB_IMPORT(cuMemcpy3D);
  WARPLAB_IMPORT(cuTexObjectCreate);
  WARPLAB_IMPORT(cuTexObjectDestroy);
  WARPLAB_IMPORT(cuSurfObjectCreate);
  WARPLAB_IMPORT(cuSurfObjectDestroy);

  std::vector<Twin> twins_;
  std::map<uint64_t, bool> is_surface_;  ///< By handle.
};

}  // namespace warplab::gpu
