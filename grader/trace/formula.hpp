#pragma once

#include <string>

#include "grader/trace/wording.hpp"

namespace warplab::trace {

/// What a thread stored, in terms of the elements that it or its warp loaded: "t[0] + 2*t[1]". For an atomic, what it
/// brought. Whatever rests on no memory is given as its value. Empty if it is too long or too odd to help.
std::string formula(Flow& flow, const Wording& wording, NodeId stored);

}  // namespace warplab::trace
