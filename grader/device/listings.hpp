#pragma once

#include "grader/device/device.hpp"
#include "grader/sass/listing.hpp"

namespace warplab::device {

/// The machine code of all of an image's files, by the names and the lines that they have in Image::ptx.
sass::Listings listings_of(const Image& image, uint32_t architecture);

}  // namespace warplab::device
