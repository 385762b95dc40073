#pragma once

#include <set>
#include <vector>

#include "grader/trace/story.hpp"
#include "grader/trace/wording.hpp"

namespace warplab::trace {

/// All that went into some bytes, however far back.
struct Survey {
  std::vector<Use> inputs, picked_by, route, left_out;
  std::vector<NodeId> suspects;
  std::set<uint32_t> left_over;  ///< The module's variables that gave what they held before the call.
  std::vector<bool> tainted;     ///< For each node that was reached: whether a suspect went into it.
  std::string uneven;            ///< In a sum, a sentence on the inputs that count more often than the rest.
  bool partial = false;          ///< There was too much to follow.
};

Survey survey(Flow& flow, const Wording& wording, const std::vector<NodeId>& roots);

/// The elements of the lab's inputs that nothing read in the whole call.
std::vector<Use> unread_inputs(const Journal& journal, const Wording& wording);

}  // namespace warplab::trace
