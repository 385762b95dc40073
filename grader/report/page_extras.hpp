#pragma once

#include <vector>

#include "grader/listing/listing.hpp"
#include "grader/report/attempts.hpp"

namespace warplab::report {

/// What only a page shows. It is no part of a result, so a command that writes no page never gathers it.
struct PageExtras {
  listing::Listing listing;
  std::vector<Attempt> attempts;  ///< Oldest first, ending with this one.
};

}  // namespace warplab::report
