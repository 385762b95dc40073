#include "grader/device/listings.hpp"

#include "grader/ptx/units.hpp"

namespace warplab::device {

sass::Listings listings_of(const Image& image, uint32_t architecture) {
  if (image.units.empty()) return sass::read_listings(image.cubin, architecture);
  sass::Listings all;
  for (const ImageUnit& unit : image.units) {
    for (auto& [name, listing] : sass::read_listings(unit.cubin, architecture)) {
      for (sass::Instruction& instruction : listing) {
        if (instruction.line != 0) instruction.line += static_cast<int>(unit.lines_before);
      }
      // Only the PTX says whether other files see it.
      all.try_emplace(ptx::in_module(name, unit.module), listing);
      all.try_emplace(ptx::in_unit(name, unit.lines_before), std::move(listing));
    }
  }
  return all;
}

}  // namespace warplab::device
