#include "grader/grading/traced_element.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/grading/elements.hpp"
#include "grader/trace/origin.hpp"
#include "grader/trace/survey.hpp"

namespace warplab::grading {
namespace {

using device::Journal;

/// Some bytes of a buffer, by the name that the lab or the runtime gave it.
struct Spot {
  std::string buffer;
  int64_t offset = 0;
  uint32_t size = 0;
  bool shared = false;
};

const course::Buffer* buffer_named(const course::Case& task, const std::string& name) {
  const auto found =
      std::find_if(task.buffers.begin(), task.buffers.end(), [&](const auto& b) { return b.name == name; });
  return found == task.buffers.end() ? nullptr : &*found;
}

int64_t columns_of(const course::Buffer* buffer) { return buffer == nullptr ? 0 : buffer->cols / buffer->components; }
int64_t lead_of(const course::Buffer& buffer) { return buffer.halo * buffer.element_size; }

Spot spot_at(const course::Buffer& buffer, size_t index) {
  return {buffer.name, static_cast<int64_t>(index * buffer.element_size) - lead_of(buffer), buffer.element_size};
}

/// The lab's names come first. Of the kernels' own, the latest launch's decides.
Spot spot_named(const Replay& replay, const ElementName& name) {
  if (const course::Buffer* buffer = buffer_named(replay.task(), name.array)) {
    const auto [offset, size] = name.place_in(array_of(*buffer), columns_of(buffer));
    return {buffer->name, offset, size};
  }
  std::vector<std::string> known;
  known.reserve(replay.task().buffers.size());
  for (const course::Buffer& buffer : replay.task().buffers) known.push_back(buffer.name);
  for (auto launch = replay.journal.launches.rbegin(); launch != replay.journal.launches.rend(); ++launch) {
    for (const Journal::Alias& alias : launch->aliases) {
      if (alias.declared.name == name.array) {
        const auto [offset, size] =
            name.place_in(alias.declared, columns_of(buffer_named(replay.task(), alias.buffer)));
        return {alias.buffer, offset, size, alias.shared};
      }
      if (std::count(known.begin(), known.end(), alias.declared.name) == 0) known.push_back(alias.declared.name);
    }
  }
  throw Error(warplab::format("There is no array '{}'. There are {}.{}", printable_line(name.array),
                              printable_line(listed(known)), did_you_mean(name.array, known)));
}

std::optional<Spot> default_spot(const Replay& replay) {
  const std::vector<course::Buffer>& buffers = replay.task().buffers;
  for (const bool outputs : {true, false}) {
    for (size_t i = 0; i < buffers.size(); ++i) {
      const Elements elements(buffers[i], replay.contents[i]);
      for (size_t k = 0; buffers[i].after.empty() != outputs && k < elements.size(); ++k) {
        if (!elements.right(k)) return spot_at(buffers[i], k);
      }
    }
  }
  // A hazard with a right result has been told of already.
  if (replay.faulty() && !replay.run.rejection) return std::nullopt;
  for (const course::Buffer& buffer : buffers) {
    if (!buffer.after.empty()) return spot_at(buffer, buffer.halo);
  }
  return std::nullopt;
}

void require_inside(const Spot& spot, const names::Array& array, int64_t begin, int64_t end, const Replay& replay) {
  if (spot.offset >= begin && spot.offset + spot.size <= end) return;
  const uint32_t size = std::max(array.element_size, spot.size);
  throw Error(warplab::format("With {}, the elements of {} run from {} to {}. --case chooses another size.",
                              replay.task().spec.name(), array.name, names::element(array, begin, size),
                              names::element(array, end - size, size)));
}

void add_values(const Replay& replay, const course::Buffer& buffer, const Spot& spot, TracedElement& element) {
  const Elements elements(buffer, replay.contents[&buffer - replay.task().buffers.data()]);
  const size_t index = (spot.offset + lead_of(buffer)) / buffer.element_size;
  const bool poison = buffer.start == abi::Start::poison;
  element.place = elements.place(index);
  element.wrong = !elements.right(index);
  element.found = poison && elements.untouched(index) ? "unwritten" : elements.text(elements.actual(index));
  if (index >= buffer.compared) return;
  element.expected =
      poison && elements.protected_element(index) ? "left alone" : elements.text(elements.expected(index));
}

/// In a tiny case of sums, a sentence on the one input that the element is too large or too small by.
std::optional<std::string> input_that_makes_the_difference(const Replay& replay, const course::Buffer& buffer,
                                                           const Spot& spot) {
  constexpr size_t kMostElements = 16;
  const Elements elements(buffer, replay.contents[&buffer - replay.task().buffers.data()]);
  const size_t index = (spot.offset + lead_of(buffer)) / buffer.element_size;
  const long double excess = elements.value(elements.actual(index)) - elements.value(elements.expected(index));
  std::vector<std::string> sentences;
  for (const course::Buffer& input : replay.task().buffers) {
    // Any small count is equal to some input by chance.
    if (!input.is_input() || input.elements() > kMostElements || input.element_size != buffer.element_size ||
        std::abs(excess) <= 2)
      continue;
    const Elements values(input, input.before);
    for (size_t i = 0; i < values.size(); ++i) {
      if (values.value(values.before(i)) != std::abs(excess)) continue;
      sentences.push_back(warplab::format("It is too {} by {}, which is the value of {}.",
                                          excess > 0 ? "large" : "small", values.text(values.before(i)),
                                          values.place(i)));
    }
  }
  return sentences.size() == 1 && !elements.untouched(index) ? std::optional(sentences[0]) : std::nullopt;
}

/// An element in host memory is taken to be where the last large enough copy to the host put it.
std::optional<std::pair<uint32_t, int64_t>> source_on_device(const Journal& journal, const Spot& spot) {
  for (auto copy = journal.downloads.rbegin(); copy != journal.downloads.rend(); ++copy) {
    if (spot.offset >= 0 && spot.offset + spot.size <= copy->size)
      return std::pair(copy->buffer, copy->offset + spot.offset);
  }
  return std::nullopt;
}

}  // namespace

bool lacks_element(const course::Case& task, const ElementName& name) {
  const course::Buffer* buffer = buffer_named(task, name.array);
  if (buffer == nullptr) return false;
  if (name.indices.size() == 2 && name.indices[1] >= columns_of(buffer)) return true;
  const int64_t offset = name.place_in(array_of(*buffer), columns_of(buffer)).first + lead_of(*buffer);
  return offset < 0 || offset >= static_cast<int64_t>(buffer->before.size());
}

void add_untouched_buffers(Replay& replay) {
  std::vector<Journal::Buffer>& known = replay.journal.buffers;
  for (const course::Buffer& buffer : replay.task().buffers) {
    const auto same = [&](const Journal::Buffer& b) {
      return b.name == buffer.name && b.space == device::Space::global;
    };
    if (buffer.place == abi::Place::device && std::none_of(known.begin(), known.end(), same))
      known.push_back({buffer.name, device::Space::global, -lead_of(buffer),
                       static_cast<int64_t>(buffer.before.size()) - lead_of(buffer)});
  }
}

std::optional<TracedElement> traced_element(const Replay& replay, const std::optional<ElementName>& name,
                                            trace::Flow& flow, const trace::Wording& wording) {
  const std::optional<Spot> found = name ? spot_named(replay, *name) : default_spot(replay);
  if (!found) return std::nullopt;
  const Spot& spot = *found;
  const Journal& journal = replay.journal;
  // Each launch has shared variables of its own.
  const auto held = std::find_if(journal.buffers.rbegin(), journal.buffers.rend(), [&](const Journal::Buffer& b) {
    return b.name == spot.buffer && (b.space == device::Space::shared) == spot.shared;
  });
  const auto index = static_cast<uint32_t>(journal.buffers.rend() - held - 1);

  TracedElement element;
  const course::Buffer* lab = spot.shared ? nullptr : buffer_named(replay.task(), spot.buffer);
  if (lab != nullptr) {
    require_inside(spot, array_of(*lab), -lead_of(*lab), static_cast<int64_t>(lab->before.size()) - lead_of(*lab),
                   replay);
    add_values(replay, *lab, spot, element);
  } else if (held != journal.buffers.rend()) {
    const names::Array array = wording.array(index, journal.launches.size() - 1, spot.offset);
    require_inside(spot, array, held->begin, held->end, replay);
    element.place = names::element(array, spot.offset, spot.size) + (spot.shared ? ", as block 0 left it" : "");
  } else {
    throw Error(warplab::format("With {}, nothing reads or writes {}.", replay.task().spec.name(),
                                printable_line(name ? name->array : "")));
  }

  if (journal.full) {
    element.origin.writers = {{"This case does more than a trace can hold. Try a smaller one with --case."}};
  } else if (lab == nullptr || lab->place == abi::Place::device) {
    element.origin = trace::origin_of(flow, wording, index, spot.offset, spot.size);
  } else if (const auto source = source_on_device(journal, spot)) {
    element.origin = trace::origin_of(flow, wording, source->first, source->second, spot.size);
    const std::string there =
        wording.element({.store = {source->first}, .offset = source->second, .size = spot.size}, Journal::kNone);
    element.origin.writers.insert(
        element.origin.writers.begin(),
        {warplab::format("It is in host memory, where nothing is traced. If the last cudaMemcpy to "
                         "the host filled {} from its start, it is a copy of {}.",
                         lab->name, there)});
  } else {
    element.origin.writers = {{"It is in host memory, and no cudaMemcpy to the host was long enough to reach it."}};
  }
  if (!element.wrong || journal.full) return element;
  element.origin.unread = trace::unread_inputs(journal, wording);
  if (const auto note = input_that_makes_the_difference(replay, *lab, spot))
    element.origin.suspicions.push_back({*note});
  return element;
}

}  // namespace warplab::grading
