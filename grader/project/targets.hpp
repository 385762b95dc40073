#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/project/plan.hpp"

namespace warplab::project {

/// Fills in a plan's files with those of the targets that `names` stand for, or else of the only target that has a
/// `main`. Its spares are those of the targets that have none.
Plan choose_targets(std::vector<File> files, const std::vector<std::string>& names);

/// Whether the text defines `main`, as far as can be told without compiling it.
bool defines_main(std::string_view text);

}  // namespace warplab::project
