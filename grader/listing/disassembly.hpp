#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "grader/sass/bytes.hpp"

namespace warplab::listing {

struct MachineLine {
  uint32_t address = 0;  ///< From the start of its function.
  int ptx_line = 0;      ///< Of the PTX that it was made from.
  std::string text;
};

/// By mangled name. Padding, and routines of ptxas's own such as the slow path of a division, are left out.
using Disassembly = std::map<std::string, std::vector<MachineLine>>;

/// Those of the `functions` that the cubin has. Throws an Error, fit to show, if nvdisasm is missing or fails.
Disassembly disassemble(sass::Bytes cubin, const std::set<std::string>& functions);

/// From what `nvdisasm --print-code --print-line-info-ptx` prints.
Disassembly read_disassembly(std::string_view output);

}  // namespace warplab::listing
