#pragma once

#include <vector>

#include "grader/course/lab.hpp"

namespace warplab::course {

/// The four checks that every lab has, with the points and hints that they have unless lab.toml gives others.
std::vector<Check> common_checks();

}  // namespace warplab::course
