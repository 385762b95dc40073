#include "grader/runtime/captures.hpp"

namespace warplab::runtime {

std::string explain(const wire::BadCapture& capture) {
  using Why = wire::BadCapture::Why;
  const std::string spoilt = "A capture into a graph failed, because ";
  switch (capture.why) {
    case Why::of_default_stream:
      return "cudaStreamBeginCapture failed, because the default stream cannot be captured. Make a stream with "
             "cudaStreamCreate, and give the work to that.";
    case Why::used_default_stream:
      return spoilt +
             "the default stream was used before it ended. Name the captured stream in each launch, and use "
             "cudaMemcpyAsync and cudaMemsetAsync.";
    case Why::waited:
      return spoilt +
             "host code waited for captured work. That work does not run until the graph is launched, so wait "
             "after cudaGraphLaunch.";
    case Why::unsafe_call:
      return spoilt +
             "host code allocated, freed or waited before it ended. Do that before cudaStreamBeginCapture, or "
             "capture with cudaStreamCaptureModeRelaxed.";
    case Why::unjoined:
      return spoilt +
             "a second stream was never joined to the first. Record an event after its last work, and have "
             "the first stream wait for that before cudaStreamEndCapture.";
    case Why::uncapturable:
      return spoilt +
             "neither cudaGraphLaunch nor cudaStreamAddCallback can be captured. Use cudaGraphAddChildGraphNode or "
             "cudaLaunchHostFunc.";
    default:
      return "A call failed, because it used an event across the edge of a capture. An event that is recorded in a "
             "capture serves only for cudaStreamWaitEvent in that capture. To time a graph, record events before and "
             "after cudaGraphLaunch.";
  }
}

}  // namespace warplab::runtime
