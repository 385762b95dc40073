#include "grader/grading/element_name.hpp"

#include <algorithm>
#include <charconv>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::grading {

ElementName::ElementName(std::string_view text) {
  const std::string refusal = warplab::format(
      "--element takes an array and whole numbers, as in 'out[33]' or, for a matrix, 'out[1][0]'; not '{}'.",
      printable_line(shortened(text, 80)));
  const std::string plain = replace_all(replace_all(replace_all(text, " ", ""), "`", ""), ",", "][");
  std::string_view rest = plain;
  array = rest.substr(0, rest.find_first_of("[."));
  rest.remove_prefix(array.size());
  while (rest.starts_with('[')) {
    int32_t index = 0;
    const auto [end, error] = std::from_chars(rest.data() + 1, rest.data() + rest.size(), index);
    rest.remove_prefix(end - rest.data());
    if (error != std::errc() || !rest.starts_with(']')) throw Error(refusal);
    rest.remove_prefix(1);
    indices.push_back(index);
  }
  member = rest;
  if (array.empty() || indices.size() > 2 || (!member.empty() && !member.starts_with('.'))) throw Error(refusal);
}

std::pair<int64_t, uint32_t> ElementName::place_in(const names::Array& declared, int64_t cols) const {
  if (declared.extents.size() == 1) cols = declared.extents[0];
  int64_t index = indices.empty() ? 0 : indices[0];
  if (indices.size() == 2) {
    if (cols == 0) throw Error(warplab::format("{} is no matrix, so it takes one index.", declared.name));
    if (indices[1] < 0 || indices[1] >= cols)
      throw Error(warplab::format("In this case, the columns of {} run from 0 to {}.", declared.name, cols - 1));
    index = index * cols + indices[1];
  }
  const uint32_t size = declared.element_size != 0 ? declared.element_size : 4;
  const int64_t offset = declared.first + index * size;
  if (member.empty()) return {offset, declared.members.empty() ? size : declared.members[0].size};
  for (const names::Member& each : declared.members) {
    if (each.name == member) return {offset + each.offset, each.size};
  }
  throw Error(warplab::format("The elements of {} have no {}.", declared.name, printable_line(member)));
}

names::Array array_of(const course::Buffer& buffer) {
  const char kind = buffer.element == abi::Element::floating           ? 'f'
                    : buffer.element == abi::Element::signed_integer   ? 's'
                    : buffer.element == abi::Element::unsigned_integer ? 'u'
                                                                       : '\0';
  names::Array array{buffer.name, buffer.element_size * buffer.components, kind};
  for (uint32_t i = 0; buffer.components > 1 && i < buffer.components; ++i)
    array.members.push_back({{'.', "xyzw"[i]}, i * buffer.element_size, buffer.element_size, kind});
  return array;
}

}  // namespace warplab::grading
