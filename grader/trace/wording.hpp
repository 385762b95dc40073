#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/trace/calls.hpp"
#include "grader/trace/flow.hpp"

namespace warplab::trace {

/// A buffer that the call was given, as the lab describes it.
struct Given {
  names::Array array;
  int64_t cols = 0;  ///< 0 unless it is a matrix.
  enum class Start : uint8_t { input, zeros, poison } start = Start::input;
};

/// "1.5", "-3". `kind` is as in names::Array.
std::string number_text(uint64_t bits, char kind, uint32_t size);
/// The kind and size of an instruction's operands, from its last type.
names::Member operand_type(const Journal::Instruction& instruction);
/// "line 7", "lines 7 and 12".
std::string lines_text(const std::set<int>& lines);

/// Names a journal's buffers, elements and launches in the student's words.
class Wording {
 public:
  Wording(const Journal& journal, const Calls& calls, std::vector<Given> given)
      : journal_(journal), calls_(calls), given_(std::move(given)) {}

  const Calls& calls() const { return calls_; }

  /// Null if it is not the lab's.
  const Given* given(uint32_t buffer) const;
  /// As the kernel of this launch calls it; or else the lab, or any other kernel.
  names::Array array(uint32_t buffer, uint32_t launch, int64_t offset = 0) const;
  /// As the warp that touched it calls it.
  std::string element(const Node& node, uint32_t warp, std::string_view quote = "") const;
  /// " (row 1, column 0)", or nothing if it is not in a matrix.
  std::string coordinates(uint32_t buffer, int64_t offset) const;
  /// `fallback` says how to read the bits if the array's type is not known.
  std::string value(const Node& node, uint32_t warp, uint64_t bits, const names::Member& fallback) const;
  /// Of ascending indices: "in[0] to in[31] and in[40]". `cols` is as in Given.
  static std::string ranges(const names::Array& array, int64_t cols, const std::vector<int64_t>& indices);

  /// "`reduce`", or if there were several launches, "`reduce` (launch 2)".
  std::string launch(uint32_t launch) const;
  /// Its line is 0 if that is not known.
  device::SourceLine line_of_launch(uint32_t launch) const;

 private:
  const Journal& journal_;
  const Calls& calls_;
  std::vector<Given> given_;
};

}  // namespace warplab::trace
