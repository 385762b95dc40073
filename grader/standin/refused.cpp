// Runtime calls that warplab lacks. They link, so that a program runs until it makes one and is then told which.
#include "grader/standin/channel.hpp"

#define WARPLAB_REFUSE(name) \
  extern "C" void name() { warplab::standin::refuse(#name); }

// The rarer parts of textures.
WARPLAB_REFUSE(cudaMallocMipmappedArray)
WARPLAB_REFUSE(cudaGetMipmappedArrayLevel)
WARPLAB_REFUSE(cudaFreeMipmappedArray)
WARPLAB_REFUSE(cudaGetTextureObjectResourceViewDesc)

// The rarer parts of graphs.
WARPLAB_REFUSE(cudaGraphAddMemAllocNode)
WARPLAB_REFUSE(cudaGraphAddMemFreeNode)
WARPLAB_REFUSE(cudaGraphConditionalHandleCreate)
WARPLAB_REFUSE(cudaGraphKernelNodeSetAttribute)
WARPLAB_REFUSE(cudaGraphRetainUserObject)
WARPLAB_REFUSE(cudaUserObjectCreate)
WARPLAB_REFUSE(cudaDeviceGetGraphMemAttribute)
WARPLAB_REFUSE(cudaDeviceGraphMemTrim)
WARPLAB_REFUSE(cudaStreamBeginCaptureToGraph)
WARPLAB_REFUSE(cudaStreamUpdateCaptureDependencies)

// Other processes, clusters, and pools of one's own.
WARPLAB_REFUSE(cudaIpcGetMemHandle)
WARPLAB_REFUSE(cudaIpcOpenMemHandle)
WARPLAB_REFUSE(cudaIpcCloseMemHandle)
WARPLAB_REFUSE(cudaIpcGetEventHandle)
WARPLAB_REFUSE(cudaIpcOpenEventHandle)
WARPLAB_REFUSE(cudaOccupancyMaxActiveClusters)
WARPLAB_REFUSE(cudaOccupancyMaxPotentialClusterSize)
WARPLAB_REFUSE(cudaMemPoolCreate)
WARPLAB_REFUSE(cudaMemPoolDestroy)
WARPLAB_REFUSE(cudaMemPoolGetAttribute)
WARPLAB_REFUSE(cudaMemRangeGetAttribute)
WARPLAB_REFUSE(cudaGetDriverEntryPoint)
WARPLAB_REFUSE(cudaGetDriverEntryPointByVersion)
