#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::names {

/// A part of a struct or a vector: ".x".
struct Member {
  std::string name;
  uint32_t offset = 0, size = 0;
  char kind = 0;  ///< As Array::kind.
};

/// A buffer as the user's code declares it: a kernel's parameter, or a shared, constant or device variable.
struct Array {
  std::string name;               ///< A phrase, such as "allocation 3", if the code has none for it.
  uint32_t element_size = 0;      ///< 0 if unknown, as for a template's T. An access is then taken to be one element.
  char kind = 0;                  ///< 'f'loating, 's'igned, 'u'nsigned, '?' for a struct that was not understood, or 0.
  std::vector<uint32_t> extents;  ///< Of every dimension but the first.
  std::vector<Member> members;
  bool scalar = false;
  int64_t first = 0;  ///< Where its element 0 is, in bytes from the buffer's: a kernel may be given `in + 3`.

  bool is_phrase() const { return name.find(' ') != std::string::npos; }
  /// The number that starts at this byte of the buffer. Its size is 0 if that is not known.
  Member number_at(int64_t offset) const;
};

/// What an access of `width` bytes finds at this byte of the buffer: "tile[3][5]", "points[2].y", "element 7 of
/// allocation 1". Code is set between `quote`s.
std::string element(const Array& array, int64_t offset, uint32_t width, std::string_view quote = "");

/// The same, but "in[4] to in[7]" if the access covers several.
std::string elements(const Array& array, int64_t offset, uint32_t width, std::string_view quote = "");

}  // namespace warplab::names
