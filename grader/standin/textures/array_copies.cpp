// Copies to and from CUDA arrays. Each is checked as CUDA checks it, and then becomes a copy of plain memory.
#include "grader/standin/copies.hpp"
#include "grader/standin/textures/arrays.hpp"

namespace warplab::standin {
namespace {

using Why = wire::BadArrayCopy::Why;

cudaError_t turn_down(Why why, cudaError_t error = cudaErrorInvalidValue) {
  ask(wire::BadArrayCopy{{}, why});
  return remember(error);
}

bool fits(size_t first, size_t count, size_t size) { return first <= size && count <= size - first; }

bool reaches_device(int kind, bool as_source) {
  return kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice ||
         kind == (as_source ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice);
}

/// One side of a copy in two dimensions: plain memory, or a corner of an array, with x in bytes.
struct Side {
  const void* pointer = nullptr;
  size_t pitch = 0;
  bool is_array = false;
  cudaArray_const_t array = nullptr;
  size_t x = 0, y = 0;
};

Side corner(cudaArray_const_t array, size_t x, size_t y) { return {nullptr, 0, true, array, x, y}; }

/// Gives the side its pointer and pitch. If the copy `runs_on`, it is one stretch of bytes, which may pass the end of a
/// row.
cudaError_t settle(Side& side, bool is_source, wire::Rows rows, bool runs_on, int kind) {
  if (!side.is_array) {
    if (rows.height <= 1) side.pitch = rows.width;
    return side.pitch < rows.width ? turn_down(Why::pitch, cudaErrorInvalidPitchValue) : cudaSuccess;
  }
  const Array array = find_array(side.array);
  if (array.address == 0) return turn_down(Why::no_array, cudaErrorInvalidResourceHandle);
  if (!reaches_device(kind, is_source)) return turn_down(Why::wrong_direction, cudaErrorInvalidMemcpyDirection);
  const size_t row = array.row_bytes();
  if (!fits(side.y, rows.height, array.rows()) ||
      !fits(side.x, rows.width, runs_on ? (array.rows() - side.y) * row : row)) {
    return turn_down(Why::outside_in_bytes);
  }
  side.pointer = pointer_to(array.address + side.y * row + side.x);
  side.pitch = runs_on ? rows.width : row;
  return cudaSuccess;
}

cudaError_t copy_between(Side to, Side from, wire::Rows rows, int kind, cudaStream_t stream, bool runs_on = false) {
  if (rows.width == 0 || rows.height == 0) return cudaSuccess;
  if (const cudaError_t error = settle(to, false, rows, runs_on, kind)) return error;
  if (const cudaError_t error = settle(from, true, rows, runs_on, kind)) return error;
  return cudaMemcpy2DAsync(const_cast<void*>(to.pointer), to.pitch, from.pointer, from.pitch, rows.width, rows.height,
                           kind, stream);
}

/// Turns one side of a cudaMemcpy3D into plain memory. With an array on either side, x counts texels on both.
cudaError_t settle(const Array& array, cudaPitchedPtr& memory, cudaPos& at, const cudaExtent& extent, size_t texel) {
  if (array.address != 0) {
    if (!fits(at.x, extent.width, array.shape.width) || !fits(at.y, extent.height, array.rows()) ||
        !fits(at.z, extent.depth, array.slices())) {
      return turn_down(Why::outside_in_elements);
    }
    memory = {pointer_to(array.address), array.row_bytes(), array.shape.width, array.rows()};
  } else {
    if (memory.pitch == 0 && extent.height == 1 && extent.depth == 1) memory.pitch = (at.x + extent.width) * texel;
    if (extent.depth > 1 && extent.height > memory.ysize) return turn_down(Why::pitch, cudaErrorInvalidPitchValue);
    if (!fits(at.x, extent.width, memory.pitch / texel) ||
        (extent.depth > 1 && !fits(at.y, extent.height, memory.ysize))) {
      return turn_down(Why::pitch);
    }
  }
  at.x *= texel;
  return cudaSuccess;
}

}  // namespace

cudaError_t copy_with_arrays(const cudaMemcpy3DParms& copy, cudaStream_t stream) {
  const bool from_array = copy.srcArray != nullptr, to_array = copy.dstArray != nullptr;
  if (from_array == (copy.srcPtr.ptr != nullptr) || to_array == (copy.dstPtr.ptr != nullptr))
    return turn_down(Why::ends);
  const Array from = find_array(copy.srcArray), to = find_array(copy.dstArray);
  if (from_array != (from.address != 0) || to_array != (to.address != 0)) {
    return turn_down(Why::no_array, cudaErrorInvalidResourceHandle);
  }
  if ((from_array && !reaches_device(copy.kind, true)) || (to_array && !reaches_device(copy.kind, false))) {
    return turn_down(Why::wrong_direction);
  }
  if (from_array && to_array && from.texel_bytes() != to.texel_bytes()) return turn_down(Why::formats);
  if (copy.extent.width == 0 || copy.extent.height == 0 || copy.extent.depth == 0) return cudaSuccess;

  const size_t texel = (from_array ? from : to).texel_bytes();
  cudaMemcpy3DParms plain = copy;
  const auto settle_side = [&](bool source) {
    return source ? settle(from, plain.srcPtr, plain.srcPos, copy.extent, texel)
                  : settle(to, plain.dstPtr, plain.dstPos, copy.extent, texel);
  };
  // The array first: an extent given in bytes fits neither side, and that is the better explanation.
  if (const cudaError_t error = settle_side(from_array)) return error;
  if (const cudaError_t error = settle_side(!from_array)) return error;
  plain.srcArray = plain.dstArray = nullptr;
  plain.extent.width *= texel;
  return cudaMemcpy3DAsync(&plain, stream);
}

extern "C" {

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, int kind, cudaStream_t stream) {
  return copy_between(corner(to, x, y), {from, pitch}, {width, height}, kind, stream);
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, int kind, cudaStream_t stream) {
  return copy_between({to, pitch}, corner(from, x, y), {width, height}, kind, stream);
}
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t size, int kind,
                                   cudaStream_t stream) {
  return copy_between(corner(to, x, y), {from}, {size, 1}, kind, stream, /*runs_on=*/true);
}
cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size, int kind,
                                     cudaStream_t stream) {
  return copy_between({to}, corner(from, x, y), {size, 1}, kind, stream, /*runs_on=*/true);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, int kind) {
  return awaited(cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, kind, nullptr));
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, int kind) {
  return awaited(cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, kind, nullptr));
}
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size, int kind) {
  return awaited(cudaMemcpyToArrayAsync(to, x, y, from, size, kind, nullptr));
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size, int kind) {
  return awaited(cudaMemcpyFromArrayAsync(to, from, x, y, size, kind, nullptr));
}
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, int kind) {
  return awaited(copy_between(corner(to, to_x, to_y), corner(from, from_x, from_y), {width, height}, kind, nullptr));
}
cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t size, int kind) {
  return awaited(
      copy_between(corner(to, to_x, to_y), corner(from, from_x, from_y), {size, 1}, kind, nullptr, /*runs_on=*/true));
}

WARPLAB_PER_THREAD_FORMS(cudaMemcpy2DToArray);
WARPLAB_PER_THREAD_FORMS(cudaMemcpy2DFromArray);
WARPLAB_PER_THREAD_FORMS(cudaMemcpyToArray);
WARPLAB_PER_THREAD_FORMS(cudaMemcpyFromArray);
WARPLAB_ALSO(cudaMemcpy2DArrayToArray, _ptds);
WARPLAB_ALSO(cudaMemcpyArrayToArray, _ptds);

}  // extern "C"
}  // namespace warplab::standin
