#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab {

/// A text file as people save it (UTF-8, UTF-16 or UTF-32, a byte-order mark, Windows-1252, any line ends) as UTF-8
/// with "\n". Every line keeps its number. Nothing if the bytes are not text.
std::optional<std::string> decode_text(std::string_view bytes);

/// Replaces what is not UTF-8 with U+FFFD. JSON needs this.
std::string valid_utf8(std::string_view bytes);

/// Somebody else's text, made safe to show: valid UTF-8 in which control characters (terminal escapes among them) and
/// the marks that reorder text are spelt out, as "\x1b" or "\u202e". Newlines and tabs stay.
std::string printable(std::string_view bytes);

/// The same for a name, where newlines and tabs are spelt out too.
std::string printable_line(std::string_view bytes);

/// At most `limit` bytes, cut between characters, ending in "…" if anything was left out.
std::string shortened(std::string_view text, size_t limit);

/// Takes one character off the front of `text`, which is not empty. A byte that is not UTF-8 gives nothing.
std::optional<char32_t> take_character(std::string_view& text);

std::string to_utf8(char32_t character);

}  // namespace warplab
