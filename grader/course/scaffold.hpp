#pragma once

#include <string>
#include <vector>

#include "common/files.hpp"

namespace warplab::course {

/// Writes a small working lab, with its solution, an attempt and a handout, into the course whose labs folder is
/// `labs`. Returns the files. Throws Error, having written nothing, if the name will not do or any of them exists.
std::vector<fs::path> scaffold(const fs::path& labs, const std::string& name);

}  // namespace warplab::course
