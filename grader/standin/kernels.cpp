// Launches, and what can be asked about a kernel.
#include "grader/standin/kernels.hpp"

#include <cstring>

#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/guards.hpp"
#include "grader/standin/registered.hpp"
#include "grader/standin/registry.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

struct Kernel {
  const void* key;  ///< The host function that stands for it.
  const char *name, *full_name;
  Kernel* next;
  // From the supervisor, on first use.
  wire::Parameter* parameters;
  size_t parameter_count;
  uint64_t number;
};

Registry<Kernel> kernels;

struct Configuration {
  dim3 grid, block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

// A stack, since working out one launch's arguments may make another.
constexpr int kMaxNesting = 32;
thread_local Configuration configurations[kMaxNesting];
thread_local int nesting = 0;

const Kernel* resolve(const void* function) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  const Lock lock(mutex);
  Kernel* kernel = kernels.find(function);
  if (kernel == nullptr || kernel->parameters != nullptr) return kernel;
  Exchange exchange(wire::FindKernel{}, kernel->full_name, std::strlen(kernel->full_name));
  if (exchange.error() != cudaSuccess) return nullptr;
  kernel->number = exchange.answer<wire::Number>().value;
  kernel->parameter_count = exchange.payload() / sizeof(wire::Parameter);
  kernel->parameters = static_cast<wire::Parameter*>(grown(nullptr, exchange.payload()));
  exchange.receive(kernel->parameters, exchange.payload());
  return kernel;
}

cudaError_t launch(const void* function, const Configuration& configuration, void** arguments, bool cooperative) {
  if (!is_kernel(function)) return remember(cudaErrorInvalidResourceHandle);
  const auto& [grid, block, shared_bytes, stream] = configuration;
  PackedLaunch packed{function, grid, block, shared_bytes, cooperative};
  if (!pack_arguments(packed, arguments)) return remember(cudaErrorInvalidValue);
  return capturing(stream) ? capture(stream, {cudaGraphNodeTypeKernel, packed}) : send_launch(packed, stream);
}

cudaError_t check_kernel(const void* function) {
  return remember(resolve(function) != nullptr ? cudaSuccess : cudaErrorInvalidDeviceFunction);
}

}  // namespace

bool is_kernel(const void* function) { return resolve(function) != nullptr; }

const char* name_of_kernel(const void* function) { return resolve(function)->name; }

bool pack_arguments(PackedLaunch& launch, void** arguments) {
  const Kernel* kernel = resolve(launch.function);
  if (kernel == nullptr || (arguments == nullptr && kernel->parameter_count > 0)) return false;
  for (size_t i = 0; i < kernel->parameter_count; ++i) {
    const wire::Parameter& parameter = kernel->parameters[i];
    launch.arguments.resize(parameter.offset + parameter.size);
    std::memcpy(launch.arguments.begin() + parameter.offset, arguments[i], parameter.size);
  }
  return true;
}

List<void*> point_to_arguments(const PackedLaunch& launch) {
  const Kernel& kernel = *resolve(launch.function);
  List<void*> pointers;
  for (size_t i = 0; i < kernel.parameter_count; ++i)
    pointers.add(launch.arguments.begin() + kernel.parameters[i].offset);
  return pointers;
}

cudaError_t send_launch(const PackedLaunch& launch, cudaStream_t stream) {
  const List<char> arguments = launch.arguments;
  translate_arguments(arguments.begin(), arguments.size());
  const dim3 grid = launch.grid, block = launch.block;
  const wire::Launch request{{},
                             resolve(launch.function)->number,
                             {grid.x, grid.y, grid.z},
                             {block.x, block.y, block.z},
                             launch.shared_bytes,
                             launch.cooperative,
                             on_wire(stream),
                             chosen_printf_buffer()};
  cudaError_t error = cudaSuccess;
  share_registered();
  {
    Exchange exchange(request, arguments.begin(), arguments.size());
    hold_output(exchange);
    error = exchange.error();
    if (error == cudaSuccess) set_sticky(static_cast<cudaError_t>(exchange.answer<wire::Number>().value));
  }
  share_registered();
  guard_new_writes();
  return error == cudaSuccess ? error : remember_invalid_launch(error);
}

extern "C" {

void __cudaRegisterFunction(void** handle, const char* function, char* /*device_function*/, const char* name) {
  kernels.add({function, name, in_module(name, handle)});
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  if (nesting == kMaxNesting) return remember(cudaErrorInvalidConfiguration);
  configurations[nesting++] = {grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  if (nesting == 0) return remember(cudaErrorMissingConfiguration);
  const Configuration& top = configurations[--nesting];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  return cudaSuccess;
}

// A kernel's handle is its host function, so either can be launched.
cudaError_t cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}
cudaError_t __cudaGetKernel(const void** handle, const void* function) { return cudaGetKernel(handle, function); }

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return launch(function, {grid, block, shared_bytes, stream}, arguments, false);
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  return launch(handle, {grid, block, shared_bytes, stream}, arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch(function, {grid, block, shared_bytes, stream}, arguments, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  if (config == nullptr) return remember(cudaErrorInvalidValue);
  bool cooperative = false;
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative) cooperative = attribute.val.cooperative != 0;
    if (attribute.id != cudaLaunchAttributeClusterDimension) continue;
    const auto& cluster = attribute.val.clusterDim;
    if (cluster.x > 1 || cluster.y > 1 || cluster.z > 1) refuse("cudaLaunchAttributeClusterDimension");
  }
  const cudaError_t error = launch(
      function, {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream}, arguments, cooperative);
  // Some attributes record events. Rather than follow those, take everything later to wait for this launch.
  if (config->numAttrs > 0 && !capturing(config->stream)) finish_stream(config->stream);
  return error;
}

WARPLAB_ALSO(cudaLaunchKernel, _ptsz);
WARPLAB_ALSO(__cudaLaunchKernel, _ptsz);
WARPLAB_ALSO(cudaLaunchCooperativeKernel, _ptsz);
WARPLAB_ALSO(cudaLaunchKernelExC, _ptsz);

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  if (attributes == nullptr) return remember(cudaErrorInvalidValue);
  const Kernel* kernel = resolve(function);
  if (kernel == nullptr) return remember(cudaErrorInvalidDeviceFunction);
  wire::KernelFacts facts{};
  const cudaError_t error = ask(wire::DescribeKernel{{}, kernel->number}, &facts);
  *attributes = {};
  attributes->sharedSizeBytes = facts.static_shared_bytes;
  attributes->localSizeBytes = facts.local_bytes;
  attributes->maxThreadsPerBlock = facts.max_threads;
  attributes->numRegs = facts.registers;
  attributes->ptxVersion = attributes->binaryVersion = facts.architecture;
  attributes->maxDynamicSharedSizeBytes = facts.max_dynamic_shared_bytes;
  attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return error;
}

cudaError_t cudaFuncSetAttribute(const void* function, int attribute, int value) {
  const Kernel* kernel = resolve(function);
  if (kernel == nullptr) return remember(cudaErrorInvalidDeviceFunction);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  return ask(wire::AllowShared{{}, kernel->number, static_cast<uint64_t>(value)});
}

cudaError_t cudaFuncSetCacheConfig(const void* function, int /*preference*/) { return check_kernel(function); }
cudaError_t cudaFuncSetSharedMemConfig(const void* function, int /*bank_size*/) { return check_kernel(function); }

cudaError_t cudaFuncGetName(const char** name, const void* function) {
  const Kernel* kernel = kernels.find(function);
  if (kernel == nullptr || name == nullptr) return remember(cudaErrorInvalidDeviceFunction);
  *name = kernel->name;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int block_threads,
                                                          size_t shared_bytes) {
  if (blocks == nullptr || block_threads <= 0) return remember(cudaErrorInvalidValue);
  const Kernel* kernel = resolve(function);
  if (kernel == nullptr) return remember(cudaErrorInvalidDeviceFunction);
  wire::Number answer{};
  const cudaError_t error =
      ask(wire::Occupancy{{}, kernel->number, static_cast<uint64_t>(block_threads), shared_bytes}, &answer);
  *blocks = static_cast<int>(answer.value);
  return error;
}
WARPLAB_ALSO(cudaOccupancyMaxActiveBlocksPerMultiprocessor, WithFlags);

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* function, int blocks, int threads) {
  int fitting = 0;
  const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, function, threads, 0);
  if (error != cudaSuccess) return error;
  if (bytes == nullptr || blocks <= 0 || fitting < blocks) return remember(cudaErrorInvalidValue);
  *bytes = 0;
  for (size_t step = size_t{1} << 18; step > 0; step /= 2) {
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, function, threads, *bytes + step);
    if (fitting >= blocks) *bytes += step;
  }
  return cudaSuccess;
}

}  // extern "C"
}  // namespace warplab::standin
