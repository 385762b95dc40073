#include "grader/names/array.hpp"

#include <algorithm>

#include "common/format.hpp"

namespace warplab::names {
namespace {

int64_t floor_divided(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

int64_t size_of_element(const Array& array, uint32_t width) {
  return array.element_size != 0 ? array.element_size : std::max(width, 1U);
}

std::string subscripts(const Array& array, int64_t index) {
  if (array.scalar && index == 0) return "";
  std::string text;
  for (auto extent = array.extents.rbegin(); extent != array.extents.rend(); ++extent) {
    const int64_t outer = floor_divided(index, *extent);
    text.insert(0, warplab::format("[{}]", index - outer * *extent));
    index = outer;
  }
  return warplab::format("[{}]{}", index, text);
}

}  // namespace

Member Array::number_at(int64_t offset) const {
  if (element_size == 0 || kind == '?') return {};
  const int64_t within = offset - first - floor_divided(offset - first, element_size) * element_size;
  if (members.empty()) return within == 0 ? Member{"", 0, element_size, kind} : Member{};
  const auto found = std::find_if(members.begin(), members.end(), [&](const Member& m) { return m.offset == within; });
  return found == members.end() ? Member{} : *found;
}

std::string element(const Array& array, int64_t offset, uint32_t width, std::string_view quote) {
  offset -= array.first;
  const std::string whole = array.is_phrase() ? array.name : warplab::format("{0}{1}{0}", quote, array.name);
  if (array.kind == '?') return warplab::format("byte {} of {}", offset, whole);
  const int64_t size = size_of_element(array, width), index = floor_divided(offset, size);
  int64_t within = offset - index * size;
  std::string member;
  if (within != 0 || width < size) {
    for (const Member& each : array.members) {
      if (each.offset <= within && within < each.offset + each.size) {
        member = each.name;
        within -= each.offset;
        break;
      }
    }
  }
  const std::string text =
      array.is_phrase() ? warplab::format("element {} of {}", index, whole)
                        : warplab::format("{0}{1}{2}{3}{0}", quote, array.name, subscripts(array, index), member);
  return within == 0 ? text : warplab::format("byte {} of {}", within, text);
}

std::string elements(const Array& array, int64_t offset, uint32_t width, std::string_view quote) {
  const int64_t size = size_of_element(array, width);
  if (width <= size || array.kind == '?') return element(array, offset, width, quote);
  const int64_t last = floor_divided(offset - array.first + width - 1, size) * size + array.first;
  return warplab::format("{} to {}", element(array, offset, size, quote), element(array, last, size, quote));
}

}  // namespace warplab::names
