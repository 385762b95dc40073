// What nvcc gives a file unasked, for clangd. The .clangd that `warplab init` writes includes this first.
//
// Clang's own wrapper does most of it. But a Clang knows only the toolkits that came before it, so what it leaves out
// is declared here, as templates wherever a later Clang has the real thing: that then wins.
#pragma once
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>

// What `<<<>>>` calls, for a Clang that was not told the toolkit's version.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);

template <class T>
struct __warplab_same {
  using type = T;
};

#define __WARPLAB_LOAD(name) \
  template <class T>         \
  __device__ T name(const T* address);
#define __WARPLAB_STORE(name) \
  template <class T>          \
  __device__ void name(T* address, typename __warplab_same<T>::type value);
#define __WARPLAB_REDUCE(name) \
  template <class T>           \
  __device__ T name(unsigned mask, T value);

// clang-format off
__WARPLAB_LOAD(__ldca) __WARPLAB_LOAD(__ldcg) __WARPLAB_LOAD(__ldcs) __WARPLAB_LOAD(__ldcv) __WARPLAB_LOAD(__ldlu)
__WARPLAB_STORE(__stcg) __WARPLAB_STORE(__stcs) __WARPLAB_STORE(__stwb) __WARPLAB_STORE(__stwt)
__WARPLAB_REDUCE(__reduce_add_sync) __WARPLAB_REDUCE(__reduce_min_sync) __WARPLAB_REDUCE(__reduce_max_sync)
__WARPLAB_REDUCE(__reduce_and_sync) __WARPLAB_REDUCE(__reduce_or_sync) __WARPLAB_REDUCE(__reduce_xor_sync)
    // clang-format on

    template <class = void>
    __device__ void __nanosleep(unsigned nanoseconds);

// nvcc has these for host code too.
template <class A, class B>
__host__ auto min(A a, B b) -> decltype(a + b);
template <class A, class B>
__host__ auto max(A a, B b) -> decltype(a + b);

// Each of these has one overload for the host and one for the device. clangd precompiles them, and loses one.
template <class... Values>
__host__ __device__ int printf(const char* format, Values... values);
template <class = void>
__host__ __device__ void* malloc(size_t bytes);
template <class = void>
__host__ __device__ void free(void* address);
