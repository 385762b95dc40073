#include "grader/report/page.hpp"

#include <algorithm>
#include <cctype>

#include "common/format.hpp"

namespace warplab::report {

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += byte < 128 && std::isalnum(byte) ? std::string(1, byte) : warplab::format("%{:02X}", byte);
  }
  return text;
}

std::string page(std::string_view title, const Html& body, std::string_view style_sheet) {
  const Fields fields = {
      {"title", title}, {"common_style", asset("page.css")}, {"own_style", asset(style_sheet)}, {"body", body}};
  return render("page", fields).markup + '\n';
}

Html bar(double share) {
  return render("bar", {{"percent", warplab::format("{:.1f}", share > 0 ? 100 * std::min(share, 1.0) : 0.0)}});
}

}  // namespace warplab::report
