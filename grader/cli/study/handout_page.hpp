#pragma once

#include <filesystem>
#include <string>

namespace warplab::cli::study {

/// A Markdown handout as one HTML file, with the figures in and below its folder built in. A link to NAME.md in the
/// same folder becomes one to NAME.html.
std::string handout_page(const std::filesystem::path& handout);

}  // namespace warplab::cli::study
