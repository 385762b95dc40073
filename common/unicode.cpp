// Not iconv: it loads its tables from the system at run time, and small containers lack them.
#include "common/unicode.hpp"

#include <algorithm>

#include "common/format.hpp"

namespace warplab {
namespace {

using namespace std::string_view_literals;

constexpr char32_t replacement = 0xfffd;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

bool is_surrogate(char32_t c) { return c >= 0xd800 && c <= 0xdfff; }
bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u16string_view above_ascii = u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  static_assert(above_ascii.size() == 32);
  return byte >= 0x80 && byte < 0xa0 ? above_ascii[byte - 0x80] : byte;
}

struct WideEncoding {
  size_t width;
  bool big_endian;
};

std::optional<WideEncoding> wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return WideEncoding{4, false};
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return WideEncoding{4, true};
  if (bytes.starts_with("\xff\xfe")) return WideEncoding{2, false};
  if (bytes.starts_with("\xfe\xff")) return WideEncoding{2, true};
  // With no mark, UTF-16 shows in the zero half of each ASCII character.
  size_t zeros[2] = {};
  for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0';
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more > bytes.size() / 4 && fewer <= more / 16) return WideEncoding{2, zeros[0] > zeros[1]};
  return std::nullopt;
}

std::string decode_wide(std::string_view bytes, WideEncoding encoding) {
  const auto unit = [&](size_t at) {
    char32_t value = 0;
    for (size_t i = 0; i < encoding.width && at + encoding.width <= bytes.size(); ++i) {
      value = value << 8 | static_cast<unsigned char>(bytes[at + (encoding.big_endian ? i : encoding.width - 1 - i)]);
    }
    return value;
  };
  std::string text;
  for (size_t at = 0; at + encoding.width <= bytes.size(); at += encoding.width) {
    char32_t c = unit(at);
    if (const char32_t next = unit(at + encoding.width); c >> 10 == 0x36 && next >> 10 == 0x37) {
      c = 0x10000 + ((c & 0x3ff) << 10 | (next & 0x3ff));
      at += encoding.width;
    }
    text += to_utf8(is_surrogate(c) || c > 0x10ffff ? replacement : c);
  }
  return text;
}

/// Character by character, so that a file with one pasted Latin-1 comment keeps its UTF-8.
std::string decode_narrow(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const char32_t otherwise = from_windows_1252(bytes.front());
    text += to_utf8(take_character(bytes).value_or(otherwise));
  }
  return text;
}

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    // "\r\r\n" is a Windows line end that was converted twice.
    if (text.substr(i).starts_with("\r\n") || text.substr(i).starts_with("\r\r\n")) continue;
    result += text[i] == '\r' ? '\n' : text[i];
  }
  return result;
}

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
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const size_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < more) return std::nullopt;
  char32_t c = lead & (0x3f >> more);
  for (size_t i = 0; i < more; ++i) {
    if (!is_continuation(text[i])) return std::nullopt;
    c = c << 6 | (text[i] & 0x3f);
  }
  constexpr char32_t smallest[] = {0, 0x80, 0x800, 0x10000};
  if (c < smallest[more] || c > 0x10ffff || is_surrogate(c)) return std::nullopt;
  text.remove_prefix(more);
  return c;
}

std::string to_utf8(char32_t character) {
  if (character < 0x80) return {static_cast<char>(character)};
  const int more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  std::string bytes{static_cast<char>(0xff80 >> more | character >> 6 * more)};
  for (int i = more - 1; i >= 0; --i) bytes += static_cast<char>(0x80 | (character >> 6 * i & 0x3f));
  return bytes;
}

std::optional<std::string> decode_text(std::string_view bytes) {
  const auto wide = wide_encoding(bytes);
  const std::string decoded = wide ? decode_wide(bytes, *wide) : decode_narrow(bytes);
  std::string_view text = decoded;
  while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  // Padding, and the end-of-file mark of DOS.
  while (text.ends_with('\0') || text.ends_with('\x1a')) text.remove_suffix(1);
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  return with_unix_line_ends(text);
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
