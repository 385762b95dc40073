#include "common/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "common/format.hpp"

namespace warplab {
namespace {

constexpr char32_t replacement = 0xfffd;

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }
bool is_control(char32_t c) { return c < 0x20 || (c >= 0x7f && c < 0xa0); }
bool reorders_text(char32_t c) { return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069); }

std::string spell_out_controls(std::string_view bytes, bool keep_layout) {
  std::string text;
  while (!bytes.empty()) {
    if (keep_layout && bytes.starts_with("\r\n")) bytes.remove_prefix(1);
    const char32_t c = take_character(bytes).value_or(replacement);
    if (is_control(c) && !(keep_layout && (c == '\n' || c == '\t'))) {
      text += warplab::format("\\x{:02x}", static_cast<unsigned>(c));
    } else if (reorders_text(c)) {
      text += warplab::format("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      text += to_utf8(c);
    }
  }
  return text;
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
  utf8proc_int32_t character = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? std::optional<char32_t>(character) : std::nullopt;
}

std::string to_utf8(char32_t character) {
  utf8proc_uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes)};
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) text += to_utf8(take_character(bytes).value_or(replacement));
  return text;
}

std::string printable(std::string_view bytes) { return spell_out_controls(bytes, true); }
std::string printable_line(std::string_view bytes) { return spell_out_controls(bytes, false); }

std::string shortened(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  constexpr std::string_view ellipsis = "…";
  size_t end = limit - std::min(limit, ellipsis.size());
  while (end > 0 && is_continuation(text[end])) --end;
  return std::string(text.substr(0, end)).append(ellipsis);
}

}  // namespace warplab
