#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab::cli::study {

/// GitHub's Markdown as an HTML fragment, by md4c. Nothing if that library is not on this machine: distributions ship
/// it only as a shared library, so it is loaded on demand and warplab starts without it.
std::optional<std::string> render_markdown(std::string_view markdown);

/// The same for one of the bundled handouts, which were rendered when warplab was built. Nothing for any other text.
std::optional<std::string> prerendered_markdown(std::string_view markdown);

}  // namespace warplab::cli::study
