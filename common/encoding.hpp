#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Bytes to text and back: ICU detects, and iconv converts. Most callers want decode_text, in unicode.hpp.
namespace warplab {

/// The encoding that the bytes are most likely in, as iconv names it.
std::string encoding_of(std::string_view bytes);

/// As UTF-8, with U+FFFD for what has no meaning in `encoding`. `origins` gets, for each byte of the text and for its
/// end, the offset in `bytes` of the character that it came from.
std::string decode(std::string_view bytes, const std::string& encoding, std::vector<size_t>* origins = nullptr);

/// Without a byte-order mark.
std::string encode_ascii(std::string ascii, const std::string& encoding);

}  // namespace warplab
