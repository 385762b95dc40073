#include "grader/cli/study/handout_page.hpp"

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>

#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cli/study/markdown.hpp"
#include "grader/report/page.hpp"

namespace warplab::cli::study {
namespace {

/// Passes the value of each attribute that follows `opening` through `change`.
std::string rewrite(std::string html, std::string_view opening,
                    const std::function<std::string(const std::string&)>& change) {
  for (size_t at = 0; (at = html.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    const size_t end = html.find('"', at);
    if (end == std::string::npos) break;
    const std::string value = change(html.substr(at, end - at));
    html.replace(at, end - at, value);
    at += value.size();
  }
  return html;
}

std::string percent_decoded(const std::string& text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto is_digit = [&](size_t at) { return at < text.size() && std::isxdigit(text[at] & 0xff); };
    if (text[i] == '%' && is_digit(i + 1) && is_digit(i + 2)) {
      bytes += static_cast<char>(std::stoi(text.substr(i + 1, 2), nullptr, 16));
      i += 2;
    } else {
      bytes += text[i];
    }
  }
  return bytes;
}

std::string embedded_image(const fs::path& folder, const std::string& address) {
  static const std::map<std::string, std::string> types = {
      {".svg", "svg+xml"}, {".png", "png"}, {".jpg", "jpeg"}, {".jpeg", "jpeg"}, {".gif", "gif"}};
  const fs::path file = folder / percent_decoded(address);
  const auto type = types.find(lower_case(file.extension().string()));
  std::error_code ignored;
  if (type == types.end() || !fs::is_regular_file(file, ignored) || !is_within(file, folder)) return address;
  return warplab::format("data:image/{},{}", type->second, report::percent_encoded(read_file(file)));
}

std::string link_to_page(const std::string& address) {
  const std::string file = address.substr(0, address.find('#'));
  if (!file.ends_with(".md") || contains(file, "/")) return address;
  return file.substr(0, file.size() - 3) + ".html" + address.substr(file.size());
}

/// The text as stretches that each end with a table, but for the last.
report::List cut_at_tables(std::string_view html) {
  constexpr std::string_view kStart = "<table>", kEnd = "</table>";
  report::List parts;
  while (!html.empty()) {
    const size_t start = std::min(html.find(kStart), html.size());
    const size_t end = std::min(std::min(html.find(kEnd, start), html.size()) + kEnd.size(), html.size());
    parts.emplace_back(report::Fields{{"before", report::Html{std::string(html.substr(0, start))}},
                                      {"table", report::Html{std::string(html.substr(start, end - start))}}});
    html.remove_prefix(end);
  }
  return parts;
}

std::string title_of(const fs::path& handout, const std::string& markdown) {
  return markdown.starts_with("# ") ? markdown.substr(2, markdown.find_first_of("\r\n") - 2) : handout.stem().string();
}

}  // namespace

std::string handout_page(const fs::path& handout) {
  const std::string markdown = read_file(handout);
  std::optional<std::string> html = prerendered_markdown(markdown);
  if (!html) html = render_markdown(markdown);
  report::Fields fields = {{"plain", markdown}};
  if (html) {
    const fs::path folder = fs::absolute(handout).parent_path();
    html = rewrite(*html, "<img src=\"", [&](const std::string& to) { return embedded_image(folder, to); });
    fields = {{"parts", cut_at_tables(rewrite(*html, "<a href=\"", link_to_page))}};
  }
  return report::page(title_of(handout, markdown), report::render("handout", fields), "handout.css");
}

}  // namespace warplab::cli::study
