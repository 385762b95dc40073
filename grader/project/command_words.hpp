#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/files.hpp"

namespace warplab::project {

/// Splits a command at blanks, as a shell does. It knows quotes and backslashes, and expands nothing.
std::vector<std::string> words_of(std::string_view command);

/// Puts the words of each response file in the place of `@FILE` or nvcc's `--options-file FILE`.
std::vector<std::string> with_response_files(std::vector<std::string> words, const fs::path& directory);

}  // namespace warplab::project
