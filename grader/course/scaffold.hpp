#pragma once

#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/course/lab.hpp"

namespace warplab::course {

/// Writes a small working lab, with its solution, an attempt and a handout, into the course whose labs folder is
/// `labs`. Returns the files. Throws Error, having written nothing, if the name will not do or any of them exists.
std::vector<fs::path> scaffold(const fs::path& labs, const std::string& name);

/// Whether the handout is still word for word what `scaffold` wrote.
bool has_template_handout(const Lab& lab);

}  // namespace warplab::course
