// The last error, and the names of errors.
#include <atomic>

#include "grader/standin/channel.hpp"

namespace warplab::standin {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
thread_local bool from_launch = false;
std::atomic<cudaError_t> sticky_error{cudaSuccess};

struct Described {
  cudaError_t code;
  const char* name;
  const char* text;
};

// Programs print these, so they are CUDA's own words.
#define WARPLAB_ERROR(code, text) \
  { code, #code, text }
constexpr Described kErrors[] = {
    WARPLAB_ERROR(cudaSuccess, "no error"),
    WARPLAB_ERROR(cudaErrorInvalidValue, "invalid argument"),
    WARPLAB_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    WARPLAB_ERROR(cudaErrorInitializationError, "initialization error"),
    WARPLAB_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    WARPLAB_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    WARPLAB_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    WARPLAB_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    WARPLAB_ERROR(cudaErrorInvalidHostPointer, "invalid host pointer"),
    WARPLAB_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    WARPLAB_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    WARPLAB_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    WARPLAB_ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    WARPLAB_ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    WARPLAB_ERROR(cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version"),
    WARPLAB_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
    WARPLAB_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    WARPLAB_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    WARPLAB_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    WARPLAB_ERROR(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"),
    WARPLAB_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture"),
    WARPLAB_ERROR(cudaErrorOperatingSystem, "OS call failed or operation not supported on this OS"),
    WARPLAB_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    WARPLAB_ERROR(cudaErrorSymbolNotFound, "named symbol not found"),
    WARPLAB_ERROR(cudaErrorNotReady, "device not ready"),
    WARPLAB_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    WARPLAB_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    WARPLAB_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    WARPLAB_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    WARPLAB_ERROR(cudaErrorAssert, "device-side assert triggered"),
    WARPLAB_ERROR(cudaErrorHardwareStackError, "hardware stack error"),
    WARPLAB_ERROR(cudaErrorIllegalInstruction, "an illegal instruction was encountered"),
    WARPLAB_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    WARPLAB_ERROR(cudaErrorInvalidAddressSpace, "operation not supported on global/shared address space"),
    WARPLAB_ERROR(cudaErrorInvalidPc, "invalid program counter"),
    WARPLAB_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    WARPLAB_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    WARPLAB_ERROR(cudaErrorNotPermitted, "operation not permitted"),
    WARPLAB_ERROR(cudaErrorNotSupported, "operation not supported"),
    WARPLAB_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    WARPLAB_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    WARPLAB_ERROR(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    WARPLAB_ERROR(cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    WARPLAB_ERROR(cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"),
    WARPLAB_ERROR(cudaErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"),
    WARPLAB_ERROR(cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"),
    WARPLAB_ERROR(cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    WARPLAB_ERROR(cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"),
    WARPLAB_ERROR(cudaErrorStreamCaptureImplicit,
                  "operation would make the legacy stream depend on a capturing blocking stream"),
    WARPLAB_ERROR(cudaErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"),
    WARPLAB_ERROR(cudaErrorStreamCaptureWrongThread,
                  "attempt to terminate a thread-local capture sequence from another thread"),
    WARPLAB_ERROR(cudaErrorGraphExecUpdateFailure,
                  "the graph update was not performed because it included changes which violated constraints specific "
                  "to instantiated graph update"),
    WARPLAB_ERROR(cudaErrorUnknown, "unknown error"),
};

Described describe(cudaError_t error) {
  for (const Described& known : kErrors) {
    if (known.code == error) return known;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t remember(cudaError_t error) {
  if (error == cudaSuccess) return error;
  from_launch = false;
  return last_error = error;
}

cudaError_t remember_invalid_launch(cudaError_t error) {
  from_launch = true;
  return last_error = error;
}

void set_sticky(cudaError_t error) { sticky_error = error; }
cudaError_t sticky() { return sticky_error; }

extern "C" {

cudaError_t cudaPeekAtLastError() {
  if (from_launch) Exchange{wire::ErrorFetched{}};
  from_launch = false;
  return last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }

}  // extern "C"
}  // namespace warplab::standin
