// Graphs that are captured, built by hand, cloned and updated.
#include "probe.cuh"

constexpr int kCount = 1024, kBytes = kCount * sizeof(int);
__constant__ int bias;

__global__ void add(int* data, int amount) { data[blockIdx.x * blockDim.x + threadIdx.x] += amount + bias; }
__global__ void scale(int* data, int factor) { data[(threadIdx.x * 4 + blockIdx.x) % kCount] *= factor; }
__global__ void join(int* out, const int* left, const int* right) {
  out[threadIdx.x] = left[threadIdx.x] + 3 * right[kCount - 1 - threadIdx.x];
}

void describe(cudaGraph_t graph) {
  size_t nodes = 0, roots = 0, edges = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
  std::vector<cudaGraphNode_t> all(nodes);
  cudaGraphGetNodes(graph, all.data(), &nodes);
  std::printf("%zu nodes, %zu roots, %zu edges; type/before/after:", nodes, roots, edges);
  for (const cudaGraphNode_t node : all) {
    cudaGraphNodeType type;
    size_t before = 0, after = 0;
    cudaGraphNodeGetType(node, &type);
    cudaGraphNodeGetDependencies(node, nullptr, nullptr, &before);
    cudaGraphNodeGetDependentNodes(node, nullptr, nullptr, &after);
    std::printf(" %d/%zu/%zu", type, before, after);
  }
  std::puts("");
}

void run(cudaGraph_t graph, cudaStream_t stream, int times = 1) {
  cudaGraphExec_t exec;
  SHOW(cudaGraphInstantiate(&exec, graph));
  for (int i = 0; i < times; ++i) cudaGraphLaunch(exec, stream);
  SHOW(cudaStreamSynchronize(stream));
  cudaGraphExecDestroy(exec);
}

int *a, *b, *c, *pinned;
cudaStream_t first, second;

void add_to_first(void* total) { *static_cast<int*>(total) += pinned[5]; }

void forks_and_joins() {
  cudaEvent_t forked, joined;
  cudaEventCreate(&forked);
  cudaEventCreate(&joined);
  int total = 0;
  cudaGraph_t graph;
  SHOW(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  cudaMemcpyAsync(a, pinned, kBytes, cudaMemcpyHostToDevice, first);
  cudaMemcpyToSymbolAsync(bias, pinned + 2, sizeof(int), 0, cudaMemcpyHostToDevice, first);
  cudaEventRecord(forked, first);
  cudaStreamWaitEvent(second, forked);
  cudaMemsetAsync(b, 0, kBytes, second);
  add<<<4, 256, 0, second>>>(b, 7);
  cudaEventRecord(joined, second);
  scale<<<4, 256, 0, first>>>(a, 2);
  cudaStreamWaitEvent(first, joined);
  join<<<1, kCount, 0, first>>>(c, a, b);
  cudaMemcpy2DAsync(pinned, 64, c, 128, 48, 8, cudaMemcpyDeviceToHost, first);
  cudaLaunchHostFunc(first, add_to_first, &total);
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(second, &status);
  std::printf("the second stream's status is %d\n", status);
  SHOW(cudaStreamEndCapture(first, &graph));
  cudaStreamIsCapturing(second, &status);
  std::printf("the second stream's status is %d\n", status);
  digest("nothing has run", c, kCount);
  describe(graph);
  run(graph, second, 2);
  digest("captured", c, kCount);
  std::printf("total %d\n", total);
  SHOW(cudaGraphDestroy(graph));
}

cudaGraph_t captured(int amount, int launches) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeThreadLocal);
  for (int i = 0; i < launches; ++i) add<<<amount, 64, 0, first>>>(a, amount);
  cudaStreamEndCapture(first, &graph);
  return graph;
}

void update(cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info;
  SHOW(cudaGraphExecUpdate(exec, graph, &info));
  std::printf("result %d\n", info.result);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(exec, nullptr);
  digest("updated", a, kCount);
}

void updates() {
  cudaGraphExec_t exec;
  const cudaGraph_t graph = captured(1, 2);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphDestroy(graph);
  update(exec, captured(5, 2));
  update(exec, captured(9, 3));
  cudaGraph_t other;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  add<<<1, 64, 0, first>>>(a, 1);
  cudaMemsetAsync(a, 0, 4, first);
  cudaStreamEndCapture(first, &other);
  update(exec, other);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  add<<<1, 64, 0, first>>>(a, 1);
  scale<<<2, 64, 0, first>>>(a, 3);
  cudaStreamEndCapture(first, &other);
  update(exec, other);
}

void by_hand() {
  cudaGraph_t graph, clone;
  cudaGraphNode_t fill, copy, scaling, both, child, back, host, added, found;
  cudaGraphCreate(&graph, 0);
  // The last node first, so that only the edges give the order.
  SHOW(cudaGraphAddMemcpyNode1D(&back, graph, nullptr, 0, pinned, a, kBytes, cudaMemcpyDeviceToHost));
  const cudaMemsetParams words{b, 256, 0x01020304, 4, 50, 16};
  SHOW(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &words));
  cudaMemcpy3DParms box{};
  box.srcPtr = make_cudaPitchedPtr(b, 256, 64, 4);
  box.dstPtr = make_cudaPitchedPtr(a, 128, 32, 8);
  box.dstPos = make_cudaPos(8, 1, 1);
  box.extent = make_cudaExtent(100, 3, 2);
  box.kind = cudaMemcpyDeviceToDevice;
  SHOW(cudaGraphAddMemcpyNode(&copy, graph, &fill, 1, &box));
  int factor = 3;
  void* arguments[] = {&c, &factor};
  cudaKernelNodeParams kernel{reinterpret_cast<void*>(scale), dim3(4), dim3(128), 0, arguments, nullptr};
  SHOW(cudaGraphAddKernelNode(&scaling, graph, nullptr, 0, &kernel));
  factor = 100;
  const cudaGraphNode_t pair[] = {copy, scaling};
  SHOW(cudaGraphAddEmptyNode(&both, graph, pair, 2));
  const cudaGraph_t inner = captured(2, 2);
  SHOW(cudaGraphAddChildGraphNode(&child, graph, &both, 1, inner));
  cudaGraphDestroy(inner);
  SHOW(cudaGraphAddDependencies(graph, &child, &back, nullptr, 1));
  int total = 0;
  const cudaHostNodeParams call{add_to_first, &total};
  SHOW(cudaGraphAddHostNode(&host, graph, &back, 1, &call));
  cudaGraphNodeParams any{cudaGraphNodeTypeMemset};
  any.memset = {c + 1000, 0, 0x0506, 2, 9, 1};
  SHOW(cudaGraphAddNode(&added, graph, &scaling, nullptr, 1, &any));
  describe(graph);

  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0);
  const auto launch = [&](const char* what) {
    cudaGraphLaunch(exec, first);
    digest(what, pinned, kCount);
    digest(what, c, kCount);
    std::printf("total %d\n", total);
  };
  launch("by hand");
  factor = -1;
  SHOW(cudaGraphExecKernelNodeSetParams(exec, scaling, &kernel));
  const cudaMemsetParams others{b, 256, 77, 4, 50, 16};
  SHOW(cudaGraphExecMemsetNodeSetParams(exec, fill, &others));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, back, pinned, a + 5, 2000, cudaMemcpyDeviceToHost));
  launch("with new parameters");
  SHOW(cudaGraphNodeSetEnabled(exec, scaling, 0));
  launch("with a node turned off");
  cudaGraphKernelNodeGetParams(scaling, &kernel);
  std::printf("the graph keeps factor %d and block %u\n", *static_cast<int*>(kernel.kernelParams[1]),
              kernel.blockDim.x);

  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphNodeFindInClone(&found, scaling, clone));
  kernel.gridDim = dim3(1);
  SHOW(cudaGraphKernelNodeSetParams(found, &kernel));
  cudaGraphNodeFindInClone(&found, host, clone);
  SHOW(cudaGraphDestroyNode(found));
  describe(clone);
  cudaGraphDestroy(graph);
  run(clone, second);
  digest("the clone", c, kCount);
  std::printf("total %d\n", total);
}

void scratch_memory_and_timing() {
  cudaGraph_t graph;
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  int* scratch = nullptr;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaEventRecordWithFlags(start, first, cudaEventRecordExternal);
  SHOW(cudaMallocAsync(&scratch, kBytes, first));
  cudaMemcpyAsync(scratch, a, kBytes, cudaMemcpyDeviceToDevice, first);
  join<<<1, kCount, 0, first>>>(a, scratch, scratch);
  SHOW(cudaFreeAsync(scratch, first));
  cudaEventRecordWithFlags(end, first, cudaEventRecordExternal);
  cudaStreamEndCapture(first, &graph);
  describe(graph);
  run(graph, first, 2);
  digest("through scratch memory", a, kCount);
  float milliseconds = 0;
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));
  std::printf("time passed: %d\n", milliseconds > 0);
}

int main() {
  std::vector<int> values(kCount);
  cudaMallocHost(&pinned, kBytes);
  for (int i = 0; i < kCount; ++i) pinned[i] = values[i] = i % 13;
  a = on_device(values), b = on_device(values), c = on_device(values);
  cudaStreamCreate(&first);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  forks_and_joins();
  updates();
  by_hand();
  scratch_memory_and_timing();
}
