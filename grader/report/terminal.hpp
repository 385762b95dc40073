#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/unicode.hpp"

namespace warplab::report {

enum class Tone : uint8_t { plain, strong, faint, good, bad, warning, accent };

/// What one output stream can show. Compose text in UTF-8, pass anything that we did not write through `printable`,
/// and send the result out with `print`.
struct Terminal {
  int descriptor = 1;
  bool interactive = false;
  bool colour = false;
  bool unicode = true;
  size_t width = 80;

  /// Honours NO_COLOR, CLICOLOR_FORCE, TERM=dumb, COLUMNS and the locale. A pipe gets 80 columns and no colour.
  static Terminal of(int descriptor);

  std::string paint(Tone tone, std::string_view text) const;

  /// `lead`, then `text` broken at spaces, with later lines indented by `indent`. Ends with a newline.
  /// Words are never split, so that a long path can still be copied.
  std::string wrap(std::string_view lead, std::string_view text, size_t indent) const;
  /// The same, with every line indented alike.
  std::string wrap(std::string_view text, size_t indent = 0) const;

  /// The bytes to write: without Unicode, each of our symbols becomes one ASCII character, and anything else a '?'.
  std::string encode(std::string_view text) const;
  /// Throws Error if standard output cannot be written. A reader that has closed its pipe is no failure.
  void print(std::string_view text) const;
};

/// The columns that text takes on a screen. Colour takes none, and East Asian characters take two.
size_t columns(std::string_view text);

/// Uncoloured text cut to `width` columns, ending in an ellipsis if anything was lost.
std::string clipped(std::string_view text, size_t width);

std::string padded_right(std::string_view text, size_t width);
std::string padded_left(std::string_view text, size_t width);
std::string repeated(std::string_view text, size_t times);

}  // namespace warplab::report
