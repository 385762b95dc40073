#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "grader/device/device.hpp"

/// The PTX and the machine code that each line of the user's source became, as text for a reader.
namespace warplab::listing {

/// What one line became in one function. A template or an inlined function has a piece for each place that uses it.
struct Piece {
  std::string function;  ///< Demangled.
  std::vector<std::string> ptx;
  std::vector<std::string> machine_code;  ///< "0120  LDG.E R2, desc[UR4][R2.64]", with its address.
};

struct Listing {
  std::string architecture;                                         ///< "sm_90".
  std::map<std::pair<std::string, int>, std::vector<Piece>> lines;  ///< By SourceLine's file and line.
  std::string no_machine_code;                                      ///< Why there is none, in whole sentences.
};

/// Of the `kernels`, by their mangled names, and of all that they call. Machine code takes nvdisasm, which needs about
/// half a second unless the answer is in the cache.
Listing list(const device::Image& image, const std::set<std::string>& kernels, bool with_machine_code);

}  // namespace warplab::listing
