#pragma once

#include "common/wire/textures.hpp"
#include "grader/standin/channel.hpp"

namespace warplab::standin {

/// A CUDA array: device memory that holds its texels row after row.
struct Array {
  uint64_t address = 0;  ///< 0 for none.
  wire::ArrayShape shape{};

  size_t texel_bytes() const;
  size_t row_bytes() const { return shape.width * texel_bytes(); }
  size_t rows() const { return shape.height != 0 ? shape.height : 1; }
  size_t slices() const { return shape.depth != 0 ? shape.depth : 1; }
};

/// Its address is 0 unless the handle is that of a live array.
Array find_array(cudaArray_const_t handle);
/// For cudaDeviceReset.
void forget_arrays();

inline wire::Channels channels_of(const cudaChannelFormatDesc& format) {
  return {{format.x, format.y, format.z, format.w}, format.f};
}

/// A cudaMemcpy3D that has an array on at least one side.
cudaError_t copy_with_arrays(const cudaMemcpy3DParms& copy, cudaStream_t stream);

}  // namespace warplab::standin
