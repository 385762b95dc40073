#include "grader/report/page.hpp"

#include <nettle/base64.h>

#include <algorithm>
#include <cctype>

#include "common/format.hpp"
#include "common/hash.hpp"

namespace warplab::report {
namespace {

/// What a content security policy knows a script by.
std::string script_digest(const Html& script) {
  std::string digest;
  const std::string hex = sha256(script.markup);
  for (size_t i = 0; i < hex.size(); i += 2) digest += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return digest;
}

}  // namespace

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += byte < 128 && std::isalnum(byte) ? std::string(1, byte) : warplab::format("%{:02X}", byte);
  }
  return text;
}

std::string base64(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  return text;
}

std::string page(std::string_view title, const Html& body, std::string_view style_sheet, const Html& script) {
  const Fields fields = {{"title", title},
                         {"common_style", asset("page.css")},
                         {"own_style", asset(style_sheet)},
                         {"body", body},
                         {"script", script},
                         {"script_hash", base64(script_digest(script))}};
  return render("page", fields).markup + '\n';
}

Html bar(double share) {
  return render("bar", {{"percent", warplab::format("{:.1f}", share > 0 ? 100 * std::min(share, 1.0) : 0.0)}});
}

}  // namespace warplab::report
