// Wrong uses of capture and of graphs.
#include "probe.cuh"

__global__ void nothing() {}
void no_call(void*) {}
void no_callback(cudaStream_t, cudaError_t, void*) {}

cudaStream_t stream, other, unblocking;
cudaEvent_t event, outside;
cudaGraph_t graph;
int *data, *more, value;
float span;

/// The call's own error, then that of a launch after it, then that of the end of the capture.
#define IN(mode, in, ...)                                                                               \
  do {                                                                                                  \
    cudaStreamBeginCapture(in, cudaStreamCaptureMode##mode);                                            \
    nothing<<<1, 1, 0, in>>>();                                                                         \
    const cudaError_t own = (__VA_ARGS__);                                                              \
    cudaGetLastError();                                                                                 \
    cudaStreamCaptureStatus status;                                                                     \
    cudaStreamIsCapturing(in, &status);                                                                 \
    nothing<<<1, 1, 0, in>>>();                                                                         \
    const cudaError_t next = cudaGetLastError(), end = cudaStreamEndCapture(in, &graph);                \
    std::printf(#mode " " #in " %s: %d, status %d, %d, %d, %s\n", #__VA_ARGS__, own, status, next, end, \
                graph != nullptr ? "a graph" : "no graph");                                             \
    cudaGetLastError();                                                                                 \
  } while (false)
#define CAPTURING(...) IN(Global, stream, __VA_ARGS__)

void capturing() {
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaEventRecord(outside, other);
  CAPTURING(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CAPTURING(cudaStreamSynchronize(stream));
  CAPTURING(cudaStreamQuery(stream));
  CAPTURING(cudaStreamSynchronize(other));
  CAPTURING(cudaStreamSynchronize(nullptr));
  CAPTURING(cudaDeviceSynchronize());
  CAPTURING(cudaMalloc(&more, 4));
  CAPTURING(cudaMallocHost(&more, 4));
  CAPTURING(cudaMallocManaged(&more, 4));
  cudaMalloc(&more, 4);
  CAPTURING(cudaFree(more));
  CAPTURING(cudaMemcpy(data, &value, 4, cudaMemcpyHostToDevice));
  CAPTURING(cudaMemset(data, 0, 4));
  CAPTURING(nothing<<<1, 1>>>(), cudaGetLastError());
  CAPTURING(nothing<<<1, 1, 0, other>>>(), cudaGetLastError());
  CAPTURING(nothing<<<1, 2048, 0, stream>>>(), cudaGetLastError());
  CAPTURING(cudaMemcpyAsync(data, &value, 4, cudaMemcpyHostToDevice, stream));
  CAPTURING(cudaMemcpyAsync(nullptr, data, 4, cudaMemcpyDeviceToDevice, stream));
  CAPTURING(cudaMemsetAsync(data, 0, size_t{1} << 30, stream));
  cudaGraphExec_t exec;
  SHOW(cudaGraphInstantiate(&exec, graph));
  CAPTURING(cudaStreamAddCallback(stream, no_callback, nullptr, 0));
  CAPTURING(cudaEventRecord(event));
  CAPTURING(cudaEventRecord(event, stream), cudaEventSynchronize(event));
  CAPTURING(cudaEventRecord(event, stream), cudaEventQuery(event));
  CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(nullptr, event));
  CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event));
  CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), cudaMemsetAsync(data, 0, 4, other));
  CAPTURING(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), cudaStreamEndCapture(other, &graph));
  CAPTURING(cudaStreamWaitEvent(stream, outside));
  CAPTURING(cudaStreamWaitEvent(stream, outside, cudaEventWaitExternal));
  CAPTURING(cudaEventSynchronize(outside));
  CAPTURING(cudaStreamWaitEvent(stream, event));
  IN(Relaxed, stream, cudaMalloc(&more, 4));
  IN(Relaxed, stream, cudaStreamSynchronize(other));
  IN(Relaxed, stream, cudaDeviceSynchronize());
  IN(ThreadLocal, stream, cudaMalloc(&more, 4));
  IN(Global, unblocking, nothing<<<1, 1>>>(), cudaGetLastError());
  IN(Global, unblocking, cudaMemcpy(data, &value, 4, cudaMemcpyHostToDevice));
  IN(Global, cudaStreamPerThread, cudaMemsetAsync(data, 0, 4, cudaStreamPerThread));
  CAPTURING(cudaEventRecord(event, stream));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventElapsedTime(&span, outside, event));
  SHOW(cudaStreamWaitEvent(other, event));
  SHOW(cudaEventRecord(event, stream));
  SHOW(cudaEventSynchronize(event));
}

void building() {
  cudaGraph_t foreign;
  cudaGraphNode_t first, second, stranger, node;
  cudaGraphExec_t exec;
  SHOW(cudaGraphCreate(&graph, 1));
  cudaGraphCreate(&graph, 0);
  cudaGraphCreate(&foreign, 0);
  cudaGraphAddEmptyNode(&first, graph, nullptr, 0);
  cudaGraphAddEmptyNode(&second, graph, &first, 1);
  cudaGraphAddEmptyNode(&stranger, foreign, nullptr, 0);
  const cudaGraphNode_t twice[] = {first, first};
  SHOW(cudaGraphAddEmptyNode(&node, nullptr, nullptr, 0));
  SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, &stranger, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &first, &first, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &second, &first, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
  SHOW(cudaGraphInstantiate(&exec, graph));
  SHOW(cudaGraphRemoveDependencies(graph, &second, &first, nullptr, 1));

  cudaKernelNodeParams kernel{reinterpret_cast<void*>(nothing), dim3(1), dim3(2048)};
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  kernel = {reinterpret_cast<void*>(no_call), dim3(1), dim3(1)};
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  kernel.func = reinterpret_cast<void*>(nothing);
  cudaMemsetParams set{data, 0, 1, 3, 1, 1};
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &set));
  set = {data, 0, 1, 4, size_t{1} << 28, 1};
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &set));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, nullptr, data, 4, cudaMemcpyDeviceToDevice));
  const cudaHostNodeParams host{};
  SHOW(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
  SHOW(cudaGraphKernelNodeSetParams(first, &kernel));
  SHOW(cudaGraphNodeFindInClone(&node, first, foreign));

  SHOW(cudaGraphInstantiate(&exec, graph));
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  SHOW(cudaGraphExecKernelNodeSetParams(exec, node, &kernel));
  SHOW(cudaGraphNodeSetEnabled(exec, first, 0));
  CAPTURING(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(nullptr, stream));
  SHOW(cudaGraphDebugDotPrint(foreign, "/no/such/folder", 0));
  SHOW(cudaGraphInstantiate(&exec, nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphDestroy(nullptr));
}

int main() {
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaStreamCreateWithFlags(&unblocking, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&outside);
  cudaMalloc(&data, 4);
  nothing<<<1, 1>>>();
  cudaDeviceSynchronize();
  capturing();
  building();
  for (const int code : {401, 712, 713, 900, 901, 902, 903, 904, 905, 906, 907, 908, 910}) {
    show("words", static_cast<cudaError_t>(code));
  }
}
