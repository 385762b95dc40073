#pragma once

#include "grader/standin/channel.hpp"

/// An asynchronous form has only a stream more, as its last argument, which the callee may ignore.
#define WARPLAB_EVERY_FORM(name) \
  WARPLAB_ALSO(name, _ptds);     \
  WARPLAB_ALSO(name, Async);     \
  WARPLAB_ALSO(name, Async_ptsz)

extern "C" cudaError_t cudaMemcpy(void* to, const void* from, size_t size, int kind);
