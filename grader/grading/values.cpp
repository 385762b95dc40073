#include "grader/grading/values.hpp"

#include <algorithm>

#include "grader/grading/elements.hpp"

namespace warplab::grading {

std::vector<Values> values_of(const course::Case& task, PlacedCase& placed, size_t most) {
  // A struct is shown as bytes, which takes the room of a number for every four.
  const auto fits = [&](const course::Buffer& buffer) {
    return buffer.elements() * (buffer.element == abi::Element::bytes ? (buffer.element_size + 3) / 4 : 1) <= most;
  };
  std::vector<Values> all;
  for (size_t index = 0; index < task.buffers.size(); ++index) {
    const course::Buffer& buffer = task.buffers[index];
    if (!fits(buffer) || buffer.before.empty()) continue;
    const Elements elements(buffer, placed.contents(index));
    const bool by_rows = buffer.halo == 0 && (elements.is_matrix() || buffer.components > 1);
    Values values{.buffer = buffer.name,
                  .first = -buffer.halo,
                  .cols = !by_rows               ? 0
                          : elements.is_matrix() ? buffer.cols
                                                 : buffer.components};
    for (size_t i = 0; i < elements.size(); ++i) {
      const bool poison = buffer.start == abi::Start::poison;
      if (buffer.is_input()) values.input.push_back(elements.text(elements.before(i)));
      values.expected.push_back(i >= buffer.compared                      ? "any"
                                : poison && elements.protected_element(i) ? "unwritten"
                                                                          : elements.text(elements.expected(i)));
      values.found.push_back(poison && elements.untouched(i) ? "unwritten" : elements.text(elements.actual(i)));
      if (!elements.right(i)) values.wrong.push_back(i);
    }
    if (buffer.compared == 0) values.expected.clear();
    if (buffer.after.empty() && values.wrong.empty()) {
      values.expected.clear();
      values.found.clear();
    }
    if (!values.input.empty() || !values.found.empty()) all.push_back(std::move(values));
  }
  const auto small_input = [](const Values& values) { return !values.input.empty(); };
  const bool has_inputs = std::any_of(task.buffers.begin(), task.buffers.end(), std::mem_fn(&course::Buffer::is_input));
  if (has_inputs && std::none_of(all.begin(), all.end(), small_input)) all.clear();
  return all;
}

}  // namespace warplab::grading
