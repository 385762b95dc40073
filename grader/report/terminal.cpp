#include "grader/report/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::report {
namespace {

std::string variable(const char* name) { return environment_value(name).value_or(""); }

// No locale at all is what a container has, and the terminal behind it is almost always UTF-8.
bool locale_is_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string value = lower_case(variable(name));
    if (!value.empty()) return contains(value, "utf-8") || contains(value, "utf8");
  }
  return true;
}

/// A character or a colour sequence.
struct Glyph {
  std::string_view bytes;
  size_t columns = 1;
};

Glyph take_glyph(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  Glyph glyph{text.substr(0, 1)};
  if (first == 0x1b) {
    glyph = {text.substr(0, std::min(text.find_first_of("mK"), text.size() - 1) + 1), 0};
  } else if (first >= 0x80) {
    std::string_view rest = text;
    const char32_t code = take_character(rest).value_or(U'?');
    glyph = {text.substr(0, text.size() - rest.size()),
             static_cast<size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)))};
  }
  text.remove_prefix(glyph.bytes.size());
  return glyph;
}

char in_ascii(std::string_view glyph) {
  constexpr std::pair<std::string_view, char> kSymbols[] = {
      {"✓", '+'},  {"✗", 'x'},  {"–", '-'}, {"—", '-'}, {"─", '-'}, {"│", '|'}, {"█", '#'}, {"▓", '%'}, {"▒", ':'},
      {"░", '.'},  {"·", '.'},  {"…", '~'}, {"×", 'x'}, {"→", '>'}, {"←", '<'}, {"≤", '<'}, {"≥", '>'}, {"▁", '_'},
      {"▂", '.'},  {"▃", ','},  {"▄", '-'}, {"▅", '='}, {"▆", '+'}, {"▇", '*'}, {"↑", '^'}, {"↓", 'v'}, {"▸", '>'},
      {"‘", '\''}, {"’", '\''}, {"“", '"'}, {"”", '"'}, {"µ", 'u'}, {"○", 'o'}};
  for (const auto& symbol : kSymbols) {
    if (symbol.first == glyph) return symbol.second;
  }
  return '?';
}

}  // namespace

Terminal Terminal::of(int descriptor) {
  Terminal terminal{.descriptor = descriptor, .unicode = locale_is_utf8()};
  terminal.interactive = isatty(descriptor) == 1 && variable("TERM") != "dumb";
  const bool forced = !variable("CLICOLOR_FORCE").empty() && variable("CLICOLOR_FORCE") != "0";
  terminal.colour = variable("NO_COLOR").empty() && (terminal.interactive || forced);

  long width = std::strtol(variable("COLUMNS").c_str(), nullptr, 10);
  if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) width = size.ws_col;
  // Prose is hard to read in longer lines, and nothing fits in shorter ones.
  if (width > 0) terminal.width = std::clamp(width, 40L, 120L);
  return terminal;
}

std::string Terminal::paint(Tone tone, std::string_view text) const {
  constexpr std::array<std::string_view, 7> kCodes = {"", "1", "2", "32", "31", "33", "36"};
  if (!colour || tone == Tone::plain || text.empty()) return std::string(text);
  return warplab::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(tone)], text);
}

std::string Terminal::wrap(std::string_view lead, std::string_view text, size_t indent) const {
  std::string out(lead);
  size_t column = columns(lead), gap = 0;
  bool has_word = false;
  const auto new_line = [&] {
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n' + std::string(indent, ' ');
    column = indent;
    gap = 0;
    has_word = false;
  };
  while (text.ends_with('\n')) text.remove_suffix(1);
  while (!text.empty()) {
    if (text.front() == ' ' || text.front() == '\n') {
      text.front() == ' ' ? void(++gap) : new_line();
      text.remove_prefix(1);
      continue;
    }
    const std::string_view word = text.substr(0, text.find_first_of(" \n"));
    text.remove_prefix(word.size());
    if ((has_word || column > indent) && column + gap + columns(word) > width) new_line();
    out.append(gap, ' ').append(word);
    column += std::exchange(gap, 0) + columns(word);
    has_word = true;
  }
  out.erase(out.find_last_not_of(' ') + 1);
  return out + '\n';
}

std::string Terminal::wrap(std::string_view text, size_t indent) const {
  return wrap(std::string(indent, ' '), text, indent);
}

std::string Terminal::encode(std::string_view text) const {
  if (unicode) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const Glyph glyph = take_glyph(text);
    if (static_cast<unsigned char>(glyph.bytes.front()) < 0x80) {
      out += glyph.bytes;
    } else {
      out.append(glyph.columns, in_ascii(glyph.bytes));
    }
  }
  return out;
}

void Terminal::print(std::string_view text) const {
  // Through stdio, so that the order holds with whatever else the command prints.
  std::FILE* stream = descriptor == STDERR_FILENO ? stderr : stdout;
  const std::string bytes = encode(text);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
  if (!written && stream == stdout && errno != EPIPE) throw_system_error("Cannot write to standard output");
}

size_t columns(std::string_view text) {
  size_t total = 0;
  while (!text.empty()) total += take_glyph(text).columns;
  return total;
}

std::string clipped(std::string_view text, size_t width) {
  if (columns(text) <= width) return std::string(text);
  std::string out;
  for (size_t used = 0; !text.empty();) {
    const Glyph glyph = take_glyph(text);
    used += glyph.columns;
    if (used >= width) break;
    out += glyph.bytes;
  }
  return out + "…";
}

std::string padded_right(std::string_view text, size_t width) {
  return std::string(text).append(width - std::min(width, columns(text)), ' ');
}

std::string padded_left(std::string_view text, size_t width) {
  return std::string(width - std::min(width, columns(text)), ' ').append(text);
}

std::string repeated(std::string_view text, size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

}  // namespace warplab::report
