#include "common/encoding.hpp"

#include <iconv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <memory>

#include "common/error.hpp"
#include "common/text.hpp"

// ICU's detector needs none of its 30 MB of tables, and this stands in for them.
extern "C" const char U_ICUDATA_ENTRY_POINT[64] = {};

namespace warplab {
namespace {

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

/// Null if iconv lacks either encoding.
Converter try_converter(const std::string& to, const std::string& from) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  return {converter == reinterpret_cast<iconv_t>(-1) ? nullptr : converter, iconv_close};
}

Converter open_converter(const std::string& to, const std::string& from) {
  Converter converter = try_converter(to, from);
  if (!converter)
    throw Error("This machine cannot convert text from " + from + " to " + to + ". Save the file as UTF-8.");
  return converter;
}

}  // namespace

std::string encoding_of(std::string_view bytes) {
  // Detectors weigh letters, and take a short UTF-8 file with one accent in it for Latin-1.
  if (bytes.find('\0') == std::string_view::npos && valid_utf8(bytes) == bytes) return "UTF-8";
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int32_t>(bytes.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  // 10 is what ICU gives an encoding that it merely cannot rule out.
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= 10) return "windows-1252";
  const std::string name = ucsdet_getName(match, &status);
  // iconv's Shift_JIS has a yen sign for the backslash.
  if (name == "Shift_JIS") return "CP932";
  return try_converter("UTF-8", name) ? name : "windows-1252";
}

std::string decode(std::string_view bytes, const std::string& encoding, std::vector<size_t>* origins) {
  const Converter converter = open_converter("WCHAR_T", encoding);
  const size_t unit = encode_ascii("0", encoding).size();
  std::string text;
  for (size_t at = 0; at < bytes.size();) {
    wchar_t character = 0xfffd;
    char *in = const_cast<char*>(bytes.data() + at), *out = reinterpret_cast<char*>(&character);
    size_t left = bytes.size() - at, room = sizeof character;
    iconv(converter.get(), &in, &left, &out, &room);
    text += to_utf8(character);
    if (origins != nullptr) origins->resize(text.size(), at);
    at = std::max(at + unit, bytes.size() - left);
  }
  if (origins != nullptr) origins->push_back(bytes.size());
  return text;
}

std::string encode_ascii(std::string ascii, const std::string& encoding) {
  std::string bytes(4 * ascii.size(), '\0');
  char *in = ascii.data(), *out = bytes.data();
  size_t left = ascii.size(), room = bytes.size();
  iconv(open_converter(encoding, "UTF-8").get(), &in, &left, &out, &room);
  bytes.resize(bytes.size() - room);
  return bytes;
}

std::optional<std::string> decode_text(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  const std::string decoded = decode(bytes, encoding_of(bytes));
  std::string_view text = decoded;
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  // Padding, and the end-of-file mark of DOS.
  while (text.ends_with('\0') || text.ends_with('\x1a')) text.remove_suffix(1);
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  // "\r\r\n" is a Windows line end that was converted twice.
  return replace_all(replace_all(replace_all(text, "\r\r\n", "\n"), "\r\n", "\n"), "\r", "\n");
}

}  // namespace warplab
