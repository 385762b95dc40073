// The four steps of the lab tensor-matmul, and its solution in another style.
#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include "timing.cuh"

namespace from_global {
#include "../../solutions/tensor-matmul/attempts/step-1-from-global.cu"
}
namespace staged {
#include "../../solutions/tensor-matmul/attempts/step-2-staged.cu"
}
namespace padded {
#include "../../solutions/tensor-matmul/attempts/step-3-padded.cu"
}
namespace asynchronous {
#include "../../solutions/tensor-matmul/tensor-matmul.cu"
}
namespace swizzled {
#include "../../solutions/tensor-matmul/attempts/full-mma-swizzled.cu"
}

int main() {
  constexpr int kSide = 1024;
  const __half *a = zeroed_array<__half>(kSide * kSide), *b = zeroed_array<__half>(kSide * kSide);
  float* c = zeroed_array<float>(kSide * kSide);
  const auto run = [&](const char* variant, auto multiply) {
    multiply(a, b, c, kSide, kSide, kSide);
    named("tensor-1024", variant);
  };
  run("from-global", from_global::tensor_matmul);
  run("staged", staged::tensor_matmul);
  run("padded", padded::tensor_matmul);
  run("asynchronous", asynchronous::tensor_matmul);
  run("swizzled", swizzled::tensor_matmul);
}
