#include "grader/trace/wording.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/format.hpp"
#include "common/short_float.hpp"
#include "common/text.hpp"
#include "grader/names/kernels.hpp"
#include "grader/record/launch_record.hpp"

namespace warplab::trace {
namespace {

constexpr size_t kMostRanges = 6;

std::string span_text(std::string_view noun, int64_t first, int64_t last) {
  return first == last ? warplab::format("{} {}", noun, first) : warplab::format("{}s {} to {}", noun, first, last);
}

bool fills_box(int64_t cols, const std::vector<int64_t>& indices) {
  const int64_t top = indices.front() / cols, bottom = indices.back() / cols;
  const int64_t left = indices.front() % cols, right = indices.back() % cols;
  const auto inside = [&](int64_t index) { return left <= index % cols && index % cols <= right; };
  return indices.front() >= 0 && (bottom - top + 1) * (right - left + 1) == std::ssize(indices) &&
         std::all_of(indices.begin(), indices.end(), inside);
}

}  // namespace

std::string number_text(uint64_t bits, char kind, uint32_t size) {
  const int unused = 64 - 8 * static_cast<int>(std::clamp(size, 1U, 8U));
  if (kind == 'u') return std::to_string(bits << unused >> unused);
  if (kind != 'f') return std::to_string(static_cast<int64_t>(bits << unused) >> unused);
  const float single =
      size == 2 ? short_float(bits, kFractionOfHalf) : std::bit_cast<float>(static_cast<uint32_t>(bits));
  const double value = size == 8 ? std::bit_cast<double>(bits) : single;
  return std::isnan(value) ? "NaN" : size == 8 ? warplab::format("{}", value) : warplab::format("{}", single);
}

names::Member operand_type(const Journal::Instruction& instruction) {
  for (auto each = instruction.modifiers.rbegin(); each != instruction.modifiers.rend(); ++each) {
    const std::string_view bits = std::string_view(*each).substr(1);
    const uint32_t size = bits == "8" ? 1 : bits == "16" ? 2 : bits == "32" ? 4 : bits == "64" ? 8 : 0;
    if (size != 0) return {.size = size, .kind = each->front() == 'b' ? 's' : each->front()};
  }
  return {.size = 4, .kind = 's'};
}

std::string lines_text(const std::set<int>& lines) {
  std::vector<std::string> numbers;
  numbers.reserve(lines.size());
  for (const int line : lines) numbers.push_back(std::to_string(line));
  return (lines.size() == 1 ? "line " : "lines ") + listed(numbers);
}

const Given* Wording::given(uint32_t buffer) const {
  const Journal::Buffer& held = journal_.buffers[buffer];
  const auto found =
      std::find_if(given_.begin(), given_.end(), [&](const Given& g) { return g.array.name == held.name; });
  return found == given_.end() || held.space != device::Space::global || held.variable ? nullptr : &*found;
}

names::Array Wording::array(uint32_t buffer, uint32_t launch, int64_t offset) const {
  const Journal::Buffer& held = journal_.buffers[buffer];
  const auto called_by = [&](const Journal::Launch& caller) {
    const names::Array* best = nullptr;
    const auto distance = [&](const names::Array& array) { return static_cast<uint64_t>(offset - array.first); };
    for (const Journal::Alias& alias : caller.aliases) {
      if (alias.buffer != held.name || alias.shared != (held.space == device::Space::shared)) continue;
      if (best == nullptr || distance(alias.declared) < distance(*best)) best = &alias.declared;
    }
    return best;
  };
  if (const names::Array* own = launch < journal_.launches.size() ? called_by(journal_.launches[launch]) : nullptr)
    return *own;
  if (const Given* lab = given(buffer)) return lab->array;
  for (const Journal::Launch& other : journal_.launches) {
    if (const names::Array* theirs = called_by(other)) return *theirs;
  }
  return {held.name};
}

std::string Wording::element(const Node& node, uint32_t warp, std::string_view quote) const {
  const uint32_t launch = warp < journal_.warps.size() ? journal_.warps[warp].launch : Journal::kNone;
  return names::elements(array(node.store.buffer, launch, node.offset), node.offset, node.size, quote);
}

std::string Wording::coordinates(uint32_t buffer, int64_t offset) const {
  const Given* lab = given(buffer);
  if (lab == nullptr || lab->cols == 0 || offset < 0) return "";
  const int64_t index = offset / lab->array.element_size;
  return warplab::format(" (row {}, column {})", index / lab->cols, index % lab->cols);
}

std::string Wording::value(const Node& node, uint32_t warp, uint64_t bits, const names::Member& fallback) const {
  const uint32_t launch = warp < journal_.warps.size() ? journal_.warps[warp].launch : Journal::kNone;
  names::Member type = array(node.store.buffer, launch, node.offset).number_at(node.offset);
  if (const Given* lab = given(node.store.buffer); lab != nullptr && type.size != node.size)
    type = lab->array.number_at(node.offset);
  if (type.size == 0) type = fallback;
  if (type.kind == 0 || node.size % type.size != 0 || (node.size > type.size && node.size > fallback.size)) return "";
  // One word may hold several small elements.
  std::vector<std::string> numbers;
  for (uint32_t at = 0; at < node.size; at += type.size)
    numbers.push_back(number_text(bits >> 8 * at, type.kind, type.size));
  return join(numbers, ", ");
}

std::string Wording::ranges(const names::Array& array, int64_t cols, const std::vector<int64_t>& indices) {
  const int64_t low = indices.front(), high = indices.back();
  if (cols > 0 && fills_box(cols, indices)) {
    return warplab::format("{}, {} of {}", span_text("row", low / cols, high / cols),
                           span_text("column", low % cols, high % cols), array.name);
  }
  const auto name = [&](int64_t index) {
    return names::element(array, array.first + index * array.element_size, array.element_size);
  };
  if (!array.extents.empty() && high - low >= std::ssize(indices) && fills_box(array.extents.back(), indices) &&
      (high - low) % array.extents.back() != 0) {
    return warplab::format("the rectangle from {} to {}", name(low), name(high));
  }
  std::vector<std::string> parts;
  size_t begin = 0;
  while (begin < indices.size() && parts.size() < kMostRanges) {
    size_t end = begin + 1;
    const int64_t stride = end < indices.size() ? indices[end] - indices[begin] : 1;
    while (end < indices.size() && indices[end] - indices[end - 1] == stride) ++end;
    if (end - begin < 3) end = begin + 1;
    const std::string first = name(indices[begin]), last = name(indices[end - 1]);
    parts.push_back(end == begin + 1 ? first
                    : stride == 1    ? warplab::format("{} to {}", first, last)
                                     : warplab::format("{}, {}, … {}", first, name(indices[begin + 1]), last));
    begin = end;
  }
  if (begin < indices.size())
    parts.push_back(warplab::format("{} more, up to {}", grouped(indices.size() - begin), name(indices.back())));
  return listed(parts);
}

std::string Wording::launch(uint32_t launch) const {
  const std::string name =
      names::brief_kernel_name(record::KernelInfo{record::kernel_name(journal_.launches[launch].kernel)}.short_name());
  return journal_.launches.size() == 1 ? warplab::format("`{}`", name)
                                       : warplab::format("`{}` (launch {})", name, launch + 1);
}

device::SourceLine Wording::line_of_launch(uint32_t launch) const {
  const record::KernelInfo kernel{record::kernel_name(journal_.launches[launch].kernel)};
  return calls_.launch_of(kernel.short_name()).value_or(device::SourceLine{});
}

}  // namespace warplab::trace
