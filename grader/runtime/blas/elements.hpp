#pragma once

#include <cstddef>

#include "common/wire/blas.hpp"

namespace warplab::runtime {

double read_element(wire::Element element, const std::byte* from);
/// Rounds to the nearest. Integers wrap round, as a GPU's sums do.
void write_element(wire::Element element, std::byte* to, double value);
/// To the nearest, and a tie to the even one.
float rounded_to_tf32(float value);

}  // namespace warplab::runtime
