#include "grader/gpu/gpu_textures.hpp"

#include <cstring>
#include <utility>

namespace warplab::gpu {
namespace {

using device::Texels;

CUarray_format array_format(const device::TexelFormat& format) {
  constexpr CUarray_format kFormats[3][3] = {
      {CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT32},
      {CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT32},
      {CU_AD_FORMAT_HALF, CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT},
  };
  return kFormats[static_cast<int>(format.kind)][format.bits / 16];
}

CUDA_RESOURCE_DESC resource_of(const Texels& texels, CUarray array) {
  CUDA_RESOURCE_DESC resource;
  std::memset(&resource, 0, sizeof resource);  // The driver wants zeros in all of the union that is not used.
  const CUarray_format format = array_format(texels.format);
  if (texels.storage == Texels::Storage::array) {
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array;
  } else if (texels.storage == Texels::Storage::linear) {
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {texels.first, format, texels.format.channels, texels.bytes()};
  } else {
    resource.resType = CU_RESOURCE_TYPE_PITCH2D;
    resource.res.pitch2D = {texels.first, format, texels.format.channels, texels.width, texels.height, texels.pitch};
  }
  return resource;
}

CUDA_TEXTURE_DESC sampling_of(const device::Texture& texture) {
  CUDA_TEXTURE_DESC sampling{};
  for (int axis = 0; axis < 3; ++axis) sampling.addressMode[axis] = static_cast<CUaddress_mode>(texture.modes[axis]);
  sampling.filterMode = texture.filtered ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  sampling.flags = (texture.normalised_reads ? 0 : CU_TRSF_READ_AS_INTEGER) |
                   (texture.normalised_coordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0);
  std::memcpy(sampling.borderColor, texture.border.data(), sizeof sampling.borderColor);
  return sampling;
}

}  // namespace

GpuTextures::~GpuTextures() {
  while (!is_surface_.empty()) destroy(is_surface_.begin()->first);
  for (const Twin& twin : twins_) cuArrayDestroy(twin.array);
}

CUarray GpuTextures::twin_of(const Texels& texels) {
  for (const Twin& twin : twins_) {
    if (twin.texels == texels) return twin.array;
  }
  const unsigned flags = (texels.layered ? CUDA_ARRAY3D_LAYERED : 0) |
                         (texels.for_surfaces ? CUDA_ARRAY3D_SURFACE_LDST : 0) |
                         (texels.for_gathers ? CUDA_ARRAY3D_TEXTURE_GATHER : 0);
  const CUDA_ARRAY3D_DESCRIPTOR shape{texels.width,           texels.height, texels.depth, array_format(texels.format),
                                      texels.format.channels, flags};
  CUarray array = nullptr;
  const CUresult result = cuArray3DCreate(&array, &shape);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
  driver_.check(result, "allocate a CUDA array");
  return twins_.emplace_back(Twin{texels, array}).array;
}

uint64_t GpuTextures::create(const device::Texture& texture) {
  const bool of_array = texture.texels.storage == Texels::Storage::array;
  CUarray array = of_array ? twin_of(texture.texels) : nullptr;
  if (of_array && array == nullptr) return 0;
  const CUDA_RESOURCE_DESC resource = resource_of(texture.texels, array);
  const CUDA_TEXTURE_DESC sampling = sampling_of(texture);
  CUtexObject handle = 0;
  const CUresult result = texture.surface ? cuSurfObjectCreate(&handle, &resource)
                                          : cuTexObjectCreate(&handle, &resource, &sampling, nullptr);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return 0;
  driver_.check(result, "create a texture or surface object");
  is_surface_[handle] = texture.surface;
  return handle;
}

void GpuTextures::destroy(uint64_t handle) {
  if (const auto node = is_surface_.extract(handle)) {
    node.mapped() ? cuSurfObjectDestroy(handle) : cuTexObjectDestroy(handle);
  }
}

void GpuTextures::reconcile(Twin& twin) {
  const Texels& texels = twin.texels;
  CUDA_MEMCPY3D copy{};
  copy.WidthInBytes = copy.srcPitch = copy.dstPitch = texels.pitch;
  copy.Height = copy.srcHeight = copy.dstHeight = texels.rows();
  copy.Depth = texels.slices();
  if (std::exchange(twin.newer, Twin::Newer::neither) == Twin::Newer::twin) {
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = twin.array;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = texels.first;
  } else {
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = texels.first;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = twin.array;
  }
  driver_.check(cuMemcpy3D(&copy), "copy a CUDA array");
}

void GpuTextures::before_read(device::Address address) {
  for (Twin& twin : twins_) {
    if (twin.holds(address) && twin.newer == Twin::Newer::twin) reconcile(twin);
  }
}

void GpuTextures::before_write(device::Address address) {
  before_read(address);
  for (Twin& twin : twins_) {
    if (twin.holds(address)) twin.newer = Twin::Newer::allocation;
  }
}

void GpuTextures::before_launch() {
  // A card lets kernels write to any array that has a surface, whatever its flags.
  const bool any_surface = std::any_of(is_surface_.begin(), is_surface_.end(), [](auto each) { return each.second; });
  for (Twin& twin : twins_) {
    if (twin.newer == Twin::Newer::allocation) reconcile(twin);
    if (any_surface) twin.newer = Twin::Newer::twin;
  }
}

void GpuTextures::forget(device::Address first_byte) {
  std::erase_if(twins_, [&](const Twin& twin) {
    if (twin.holds(first_byte)) cuArrayDestroy(twin.array);
    return twin.holds(first_byte);
  });
}

}  // namespace warplab::gpu
