#pragma once

#include <string>
#include <vector>

#include "grader/diagnosis/traffic.hpp"
#include "grader/listing/listing.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/template.hpp"

namespace warplab::report {

/// A word beside a line of the source view, such as "Race".
struct Flag {
  device::SourceLine where;
  std::string text;
};

/// What is known of the lines. In a check, the counts and the times come from calls of different sizes.
struct LineFacts {
  std::vector<Flag> flags;
  diagnosis::Traffic counted;
  std::vector<diagnosis::LineTotal> timed;
};

/// The id of a line's row, or nothing if it is in none of the files.
std::string line_anchor(const device::SourceLine& where, const Sources& sources);

/// The source, with counts and estimated time beside each line. A line opens to one warp's request, and to its PTX and
/// machine code.
Html source_view(const Sources& sources, const LineFacts& facts, const listing::Listing& listing);

}  // namespace warplab::report
