// What orders the work of graphs and of cuBLAS, and what goes wrong without it. The argument names a scenario.
#include <cublas_v2.h>

#include <cstdio>
#include <string>

__global__ void fill(float* data, float value) { data[threadIdx.x] = value; }
__global__ void twice(float* to, const float* from) { to[threadIdx.x] = 2 * from[threadIdx.x]; }

float *a, *b, value = 3;
cudaStream_t first, second;
alignas(4096) float own[2048];

void launch(cudaGraph_t graph, cudaStream_t stream) {
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(exec, stream);
}

/// A fill, and a kernel that reads it. An empty node stands between the two, or beside them. A host node follows the
/// fill.
cudaGraph_t by_hand(bool joined) {
  cudaGraph_t graph;
  cudaGraphNode_t writer, between, reader;
  cudaGraphCreate(&graph, 0);
  void *to_fill[] = {&a, &value}, *to_read[] = {&b, &a};
  const cudaKernelNodeParams writes{reinterpret_cast<void*>(fill), 1, 32, 0, to_fill};
  const cudaKernelNodeParams reads{reinterpret_cast<void*>(twice), 1, 32, 0, to_read};
  cudaGraphAddKernelNode(&writer, graph, nullptr, 0, &writes);
  const cudaHostNodeParams call{[](void*) {}};
  cudaGraphAddHostNode(&between, graph, &writer, 1, &call);
  cudaGraphAddEmptyNode(&between, graph, &writer, joined ? 1 : 0);
  cudaGraphAddKernelNode(&reader, graph, &between, 1, &reads);
  return graph;
}

/// The second stream branches off after the fill, or before it.
cudaGraph_t captured(bool after) {
  cudaGraph_t graph;
  cudaEvent_t fork, join;
  cudaEventCreate(&fork);
  cudaEventCreate(&join);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaEventRecord(fork, first);
  fill<<<1, 32, 0, first>>>(a, value);
  if (after) cudaEventRecord(fork, first);
  cudaMemsetAsync(a + 32, 0, 128, first);
  cudaStreamWaitEvent(second, fork);
  twice<<<1, 32, 0, second>>>(b, a);
  cudaEventRecord(join, second);
  cudaStreamWaitEvent(first, join);
  cudaStreamEndCapture(first, &graph);
  return graph;
}

void scale(cudaStream_t stream, float* data, int count) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  fill<<<1, 32, 0, first>>>(a, value);
  std::puts(cublasGetStatusName(cublasSscal(handle, count, &value, data, 1)));
}

int main(int, char** arguments) {
  const std::string scenario = arguments[1];
  cudaMallocManaged(&a, 256);
  cudaMallocManaged(&b, 256);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  if (scenario == "edge" || scenario == "no-edge") launch(by_hand(scenario == "edge"), first);
  if (scenario == "late-fork" || scenario == "early-fork") launch(captured(scenario == "late-fork"), second);
  if (scenario == "same-stream" || scenario == "other-stream") {
    launch(captured(true), first);
    fill<<<1, 32, 0, scenario == "same-stream" ? first : second>>>(b, 1);
  }
  if (scenario == "drawing") cudaGraphDebugDotPrint(by_hand(true), "/dev/stdout", 0);
  if (scenario == "blas-same-stream") scale(first, a, 32);
  if (scenario == "blas-other-stream") scale(second, a, 32);
  if (scenario == "blas-too-long") scale(first, a, 65);
  if (scenario == "blas-on-host") scale(first, own, 32);
  if (scenario == "unawaited-graph") {
    launch(captured(true), first);
    value = b[0];  // unawaited-graph
  } else if (scenario == "unawaited-registered") {
    cudaHostRegister(own, sizeof(own), cudaHostRegisterMapped);
    fill<<<1, 32>>>(own, 5);
    value = own[0];  // unawaited-registered
  } else if (scenario == "waits-in-capture") {
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaStreamSynchronize(first);
  } else if (scenario == "graph-memory") {
    cudaGraph_t graph;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&a, 4, first);
    cudaStreamEndCapture(first, &graph);
  }
  cudaDeviceSynchronize();
  std::printf("%g %g %g\n", a[0], b[0], value);
}
