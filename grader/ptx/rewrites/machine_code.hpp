#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "grader/ptx/rewrites/code.hpp"
#include "grader/sass/listing.hpp"

namespace warplab::ptx {

/// What ptxas made of one function: a listing, looked up by the PTX that each instruction came from.
class MachineCode {
 public:
  using Kind = sass::Instruction::Kind;

  /// Positions in the listing; `last` is included.
  struct Range {
    uint32_t first = 0, last = 0;

    bool holds(uint32_t position) const { return position >= first && position <= last; }
  };

  MachineCode() = default;
  /// Keeps a reference to the listing.
  MachineCode(const sass::Listing& listing, const Function& function);

  /// True if the listing has none of the function.
  bool empty() const { return by_line_.empty(); }
  const sass::Instruction& operator[](uint32_t position) const { return listing_[position]; }
  /// Whether the instruction was made from this function, and not from another in the same listing.
  bool is_own(uint32_t position) const { return by_line_.contains(listing_[position].line); }
  uint32_t size() const { return listing_.size(); }
  Origin origin(uint32_t position) const { return {listing_[position].line, parts_[position]}; }
  uint32_t target(uint32_t branch) const { return branch + listing_[branch].distance; }

  /// The positions, in order, of what was made from this instruction.
  std::vector<uint32_t> made_from(Origin origin, Kind kind) const;
  /// The same for a stretch of lines, in any part and of any kind.
  std::vector<uint32_t> made_from(int first_line, int last_line) const;
  std::vector<uint32_t> made_from(const Code& code, const Loop& loop) const {
    return made_from(code.body[loop.begin].origin.line, code.body[loop.branch].origin.line);
  }
  /// Where the loop is, or its main part if ptxas unrolled it; empty if it no longer loops.
  std::optional<Range> loop_of(const Code& code, const Loop& loop) const;
  /// Whether every lane that runs the first instruction also runs the second, and the other way round.
  bool run_together(uint32_t first, uint32_t second) const;

  void set_part(uint32_t position, Origin::Part part) { parts_[position] = part; }

 private:
  std::span<const sass::Instruction> listing_;
  std::map<int, std::vector<uint32_t>> by_line_;
  std::vector<Origin::Part> parts_;
  std::vector<uint32_t> block_of_;
};

}  // namespace warplab::ptx
