#include "grader/runtime/blas/elements.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace warplab::runtime {
namespace {

template <class T>
T element_at(const std::byte* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));
  return value;
}

template <class T>
void put_element(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

}  // namespace

double read_element(wire::Element element, const std::byte* from) {
  switch (element) {
    case wire::Element::f64: return element_at<double>(from);
    case wire::Element::f16: return __half2float(element_at<__half>(from));
    case wire::Element::bf16: return __bfloat162float(element_at<__nv_bfloat16>(from));
    case wire::Element::i8: return element_at<int8_t>(from);
    case wire::Element::i32: return element_at<int32_t>(from);
    default: return element_at<float>(from);
  }
}

void write_element(wire::Element element, std::byte* to, double value) {
  switch (element) {
    case wire::Element::f64: return put_element(to, value);
    case wire::Element::f16: return put_element(to, __double2half(value));
    case wire::Element::bf16: return put_element(to, __double2bfloat16(value));
    case wire::Element::i8: return put_element(to, static_cast<int8_t>(std::llrint(value)));
    case wire::Element::i32: return put_element(to, static_cast<int32_t>(std::llrint(value)));
    default: return put_element(to, static_cast<float>(value));
  }
}

float rounded_to_tf32(float value) {
  if (!std::isfinite(value)) return value;
  constexpr uint32_t kDropped = (1 << 13) - 1;
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::bit_cast<float>((bits + kDropped / 2 + (bits >> 13 & 1)) & ~kDropped);
}

}  // namespace warplab::runtime
