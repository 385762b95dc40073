#pragma once

#include "grader/ptx/module.hpp"
#include "grader/sass/listing.hpp"

namespace warplab::ptx {

/// ptxas records no line for an instruction of a texture or a surface, which so seems to belong to whatever precedes
/// it. This gives each the line of the PTX that it most likely came from.
void restore_texel_lines(const Module& module, sass::Listings& listings);

}  // namespace warplab::ptx
