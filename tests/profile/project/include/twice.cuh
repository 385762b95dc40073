#pragma once

template <class T>
__global__ void twice(T* data) {
  data[threadIdx.x] *= 2;
}
