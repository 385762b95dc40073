#pragma once

#include <optional>

#include "grader/grading/debug.hpp"
#include "grader/grading/element_name.hpp"
#include "grader/grading/replay.hpp"
#include "grader/trace/wording.hpp"

namespace warplab::grading {

/// Whether it names one of the case's buffers, and lies outside it.
bool lacks_element(const course::Case& task, const ElementName& name);

/// A journal knows only the buffers that something touched. This gives it the rest of the lab's.
void add_untouched_buffers(Replay& replay);

/// The element of that name, or else the first wrong one. If a lab's checker turned the result down, or nothing is
/// wrong at all, the first of the output. Throws Error if the name fits nothing.
std::optional<TracedElement> traced_element(const Replay& replay, const std::optional<ElementName>& name,
                                            trace::Flow& flow, const trace::Wording& wording);

}  // namespace warplab::grading
