// Instantiating, launching and updating a graph.
//
// A launch gives the nodes, in an order that the edges allow, to streams of our own: one for each chain of nodes, which
// we call a branch. Each other edge is an event. So the search for races between streams sees just the graph's order.
#include "grader/standin/events.hpp"
#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/graphs/graph.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

using Step = wire::Order::Step;

/// A null branch is the stream that the graph is launched in.
void place(cudaGraphNode_t node) {
  cudaGraph_t graph = node->graph;
  const bool first = graph->schedule.empty();
  graph->schedule.add(node);
  node->placed = true;
  for (cudaGraphNode_t earlier : node->before) {
    if (earlier->continued) continue;
    earlier->continued = true;
    node->branch = earlier->branch;
    return;
  }
  if (first) return;
  node->branch = new_branch();
  if (graph->start_event == 0) graph->start_event = new_event_number();
}

/// The host may wait for such a node, which then seems to come before all that is given out later.
bool holds_up_the_host(const Work& work) {
  if (work.type == cudaGraphNodeTypeHost) return true;
  return work.type == cudaGraphNodeTypeMemcpy && work.copy.kind != cudaMemcpyHostToDevice &&
         work.copy.kind != cudaMemcpyDeviceToDevice;
}

/// False if the edges make a cycle. Nodes that hold up the host go as late as they can, so as to hide no race.
bool make_schedule(cudaGraph_t graph) {
  while (graph->schedule.size() < graph->nodes.size()) {
    const size_t placed = graph->schedule.size();
    cudaGraphNode_t put_off = nullptr;
    for (cudaGraphNode_t node : graph->nodes) {
      bool ready = !node->placed;
      for (cudaGraphNode_t earlier : node->before) ready = ready && earlier->placed;
      if (!ready) continue;
      if (!holds_up_the_host(node->work)) {
        place(node);
      } else if (put_off == nullptr) {
        put_off = node;
      }
    }
    if (graph->schedule.size() > placed) continue;
    if (put_off == nullptr) return false;
    place(put_off);
  }
  for (cudaGraphNode_t node : graph->nodes) {
    if (node->work.child != nullptr && !make_schedule(node->work.child)) return false;
    if (node->branch != nullptr && !node->continued) node->event = new_event_number();
  }
  for (cudaGraphNode_t node : graph->nodes) {
    for (cudaGraphNode_t earlier : node->before) {
      if (earlier->branch != node->branch && earlier->event == 0) earlier->event = new_event_number();
    }
  }
  return true;
}

cudaError_t run(cudaGraph_t graph, cudaStream_t stream) {
  if (graph->start_event != 0) order(Step::record, stream, graph->start_event);
  cudaError_t error = cudaSuccess;
  for (cudaGraphNode_t node : graph->schedule) {
    cudaStream_t branch = node->branch != nullptr ? node->branch : stream;
    if (node->branch != nullptr && node->before.empty()) order(Step::wait, branch, graph->start_event);
    for (cudaGraphNode_t earlier : node->before) {
      if (earlier->branch != node->branch) order(Step::wait, branch, earlier->event);
    }
    if (node->enabled && error == cudaSuccess && sticky() == cudaSuccess) {
      error = node->work.child != nullptr ? run(node->work.child, branch) : perform(node->work, branch);
    }
    if (node->event != 0) order(Step::record, branch, node->event);
  }
  for (cudaGraphNode_t node : graph->schedule) {
    if (node->branch != nullptr && !node->continued) order(Step::wait, stream, node->event);
  }
  return error;
}

/// Nodes are paired in the order in which they were made.
cudaGraphExecUpdateResultInfo compare(cudaGraph_t ours, cudaGraph_t theirs) {
  if (ours->nodes.size() != theirs->nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (size_t i = 0; i < ours->nodes.size(); ++i) {
    cudaGraphNode_t old = ours->nodes[i], node = theirs->nodes[i];
    if (old->before.size() != node->before.size()) return {cudaGraphExecUpdateErrorTopologyChanged, node};
    for (size_t edge = 0; edge < old->before.size(); ++edge) {
      if (theirs->nodes[ours->nodes.index_of(old->before[edge])] == node->before[edge]) continue;
      return {cudaGraphExecUpdateErrorTopologyChanged, node, node->before[edge]};
    }
    if (old->work.type != node->work.type) return {cudaGraphExecUpdateErrorNodeTypeChanged, node};
    if (old->work.child == nullptr) continue;
    const cudaGraphExecUpdateResultInfo inner = compare(old->work.child, node->work.child);
    if (inner.result != cudaGraphExecUpdateSuccess) return inner;
  }
  return {cudaGraphExecUpdateSuccess};
}

void update(cudaGraph_t ours, cudaGraph_t theirs) {
  for (size_t i = 0; i < ours->nodes.size(); ++i) {
    Work& work = ours->nodes[i]->work;
    if (work.child != nullptr) {
      update(work.child, theirs->nodes[i]->work.child);
    } else {
      work = theirs->nodes[i]->work;
    }
  }
}

/// Null unless it is of a type that can be turned off.
cudaGraphNode_t switchable(cudaGraphExec_t exec, cudaGraphNode_t original) {
  cudaGraphNode_t node = exec == nullptr ? nullptr : find_copy(exec->graph, original);
  return node != nullptr && node->work.type <= cudaGraphNodeTypeMemset ? node : nullptr;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
  if (exec == nullptr || graph == nullptr) return remember(cudaErrorInvalidValue);
  for (cudaGraphNode_t node : graph->nodes) {
    // A capture has not checked these.
    if (node->work.type == cudaGraphNodeTypeMemset && check(node->work) != cudaSuccess) return cudaErrorInvalidValue;
  }
  cudaGraph_t copy = copy_of(graph);
  if (!make_schedule(copy)) {
    destroy_graph(copy);
    return remember(cudaErrorInvalidValue);
  }
  *exec = make<CUgraphExec_st>({copy, flags, new_event_number()});
  return remember(sticky());
}
WARPLAB_ALSO(cudaGraphInstantiate, WithFlags);

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* exec, cudaGraph_t graph, cudaGraphInstantiateParams* how) {
  if (how == nullptr) return remember(cudaErrorInvalidValue);
  const cudaError_t error = cudaGraphInstantiate(exec, graph, how->flags);
  how->errNode_out = nullptr;
  how->result_out = error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  if (exec == nullptr) return remember(cudaErrorInvalidValue);
  destroy_graph(exec->graph);
  destroy(exec);
  return cudaSuccess;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long* flags) {
  if (exec == nullptr || flags == nullptr) return remember(cudaErrorInvalidValue);
  *flags = exec->flags;
  return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t /*stream*/) {
  return remember(exec == nullptr ? cudaErrorInvalidValue : sticky());
}

// Launches of one executable follow one another, whatever their streams.
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  if (exec == nullptr) return remember(cudaErrorInvalidValue);
  if (capturing(stream)) return forbid_in_capture(stream);
  if (sticky() != cudaSuccess) return remember(sticky());
  order(Step::wait, stream, exec->end_event);
  set_in_graph(true);
  const cudaError_t error = run(exec->graph, stream);
  set_in_graph(false);
  order(Step::record, stream, exec->end_event);
  return error;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  if (exec == nullptr || graph == nullptr || info == nullptr) return remember(cudaErrorInvalidValue);
  *info = compare(exec->graph, graph);
  if (info->result != cudaGraphExecUpdateSuccess) return remember(cudaErrorGraphExecUpdateFailure);
  update(exec->graph, graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t original, cudaGraph_t graph) {
  cudaGraphNode_t node = exec == nullptr ? nullptr : find_copy(exec->graph, original);
  if (node == nullptr || graph == nullptr || node->work.child == nullptr ||
      compare(node->work.child, graph).result != cudaGraphExecUpdateSuccess) {
    return remember(cudaErrorInvalidValue);
  }
  update(node->work.child, graph);
  return cudaSuccess;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t original, unsigned enabled) {
  cudaGraphNode_t node = switchable(exec, original);
  if (node == nullptr) return remember(cudaErrorInvalidValue);
  node->enabled = enabled != 0;
  return cudaSuccess;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t original, unsigned* enabled) {
  cudaGraphNode_t node = switchable(exec, original);
  if (node == nullptr || enabled == nullptr) return remember(cudaErrorInvalidValue);
  *enabled = node->enabled;
  return cudaSuccess;
}

WARPLAB_ALSO(cudaGraphInstantiateWithParams, _ptsz);
WARPLAB_ALSO(cudaGraphLaunch, _ptsz);
WARPLAB_ALSO(cudaGraphUpload, _ptsz);

}  // extern "C"
}  // namespace warplab::standin
