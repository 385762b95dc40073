#pragma once

#include "grader/standin/channel.hpp"

/// The names that a call and its asynchronous form have when the default stream is per thread.
#define WARPLAB_PER_THREAD_FORMS(name) \
  WARPLAB_ALSO(name, _ptds);           \
  WARPLAB_ALSO(name##Async, _ptsz)

extern "C" {
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, int kind, cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, int kind, cudaStream_t stream);
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream);
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream);
}

namespace warplab::standin {

/// A synchronous copy is one in the default stream that the host then waits for. Passes its error on.
cudaError_t awaited(cudaError_t error);

/// The symbol's end of a copy.
cudaError_t locate_part(const void* symbol, size_t offset, size_t size, void** part);

/// True only if the program is sure to have nothing at that address.
bool unmapped(const void* pointer);

}  // namespace warplab::standin
