#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "benchmarks/emulator/workload.hpp"
#include "common/files.hpp"

namespace warplab {

void run_on_pocl(benchmark::State& state, const Workload& work) {
  const cl::Context context(CL_DEVICE_TYPE_CPU);
  const cl::CommandQueue queue(context);
  cl::Kernel kernel(cl::Program(context, read_file(OPENCL_KERNELS), /*build=*/true), work.kernel);
  const cl::Buffer in(context, CL_MEM_READ_WRITE, work.bytes), out(context, CL_MEM_READ_WRITE, work.bytes);
  queue.enqueueFillBuffer(in, cl_uchar{0x3c}, 0, work.bytes);
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, work.size);
  const cl::NDRange block(work.block.x, work.block.y), all(work.grid.x * block[0], work.grid.y * block[1]);
  const auto launch = [&] {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, all, block);
    queue.finish();
  };
  launch();
  while (state.KeepRunning()) launch();
}

}  // namespace warplab
