#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/warplab/abi.hpp"
#include "grader/course/bytes.hpp"
#include "grader/course/lab.hpp"

namespace warplab::course {

struct Tolerance {
  double relative = 0, absolute = 0;
};

/// A buffer of one case: what it holds before the call, and what it must hold afterwards.
struct Buffer {
  std::string name;
  abi::Element element = abi::Element::bytes;
  uint32_t element_size = 1;
  int64_t rows = 1, cols = 0;
  int64_t halo = 0;  ///< Elements before element 0, and again after the last. `before` and `after` include them.
  abi::Start start = abi::Start::random;
  Bytes before;
  Bytes after;  ///< Empty if the buffer must not change.
  Tolerance tolerance;
  /// If not empty, the buffer starts as these bytes over and over, and `before` and `after` give only its size.
  std::vector<std::byte> pattern;

  bool is_input() const { return start == abi::Start::random; }
  std::span<const std::byte> expected() const { return after.empty() ? before : after; }
  uint64_t elements() const { return before.size() / element_size; }
};

struct Argument {
  std::optional<size_t> buffer;  ///< Its index, if the argument is a buffer's address.
  uint64_t bits = 0;
};

/// One call of a lab's function, ready to make.
struct Case {
  CaseSpec spec;
  std::vector<Buffer> buffers;
  std::vector<Argument> arguments;
  uint64_t job_load_bytes = 0, job_write_bytes = 0;

  /// Of all its buffers.
  uint64_t bytes() const;
};

/// A lab's cases.cpp, compiled and loaded. It is the instructor's code, and runs in this process.
class CaseMaker {
 public:
  /// Throws Error, with the compiler's messages, if it does not compile.
  explicit CaseMaker(const Lab& lab);

  /// The same spec and seed always give the same case. Throws Error if cases.cpp misuses the API.
  /// With `only_timed`, results will not be checked, so cases.cpp may leave its buffers as patterns.
  Case make(const CaseSpec& spec, uint64_t seed, bool only_timed = false) const;

 private:
  std::string source_;
  std::shared_ptr<void> library_;
  abi::MakeCase make_case_ = nullptr;
};

}  // namespace warplab::course
