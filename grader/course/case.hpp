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

/// The values that a picture shows as black and as white.
struct Shades {
  double black = 0, white = 255;
};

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

  abi::Place place = abi::Place::device;
  /// A vector's components are elements in their own right, so `cols` and `halo` are this many times the author's.
  uint32_t components = 1;
  uint64_t compared = UINT64_MAX;  ///< Later elements may hold anything.
  std::optional<Shades> picture;

  bool is_floating() const { return element == abi::Element::floating || element == abi::Element::bfloat16; }
  bool is_input() const { return start == abi::Start::random; }
  std::span<const std::byte> expected() const { return after.empty() ? before : after; }
  uint64_t elements() const { return before.size() / element_size; }
};

struct Argument {
  std::optional<size_t> buffer;  ///< Its index, if the argument is a buffer's address.
  uint64_t bits = 0;
};

class CaseLibrary;

/// One call of a lab's function, ready to make.
struct Case {
  CaseSpec spec;
  std::vector<Buffer> buffers;
  std::vector<Argument> arguments;
  uint64_t job_load_bytes = 0, job_write_bytes = 0;
  std::shared_ptr<const CaseLibrary> checker;  ///< If the lab has one.

  /// Of all its buffers.
  uint64_t bytes() const;
  /// Why the lab's checker takes these contents of the buffers for wrong, if it does. Throws Error if it is at fault.
  std::optional<std::string> rejection(const std::vector<std::span<const std::byte>>& contents) const;
};

/// A lab's cases.cpp, compiled and loaded. It is the instructor's code, and runs in this process.
class CaseMaker {
 public:
  /// Throws Error, with the compiler's messages, if it does not compile.
  explicit CaseMaker(const Lab& lab);

  /// The same spec and seed always give the same case. Throws Error, with the line, if cases.cpp misuses the API or
  /// crashes. With `only_timed`, results will not be checked, so cases.cpp may leave its buffers as patterns.
  Case make(const CaseSpec& spec, uint64_t seed, bool only_timed = false) const;

  /// Changes with cases.cpp and with any header that it includes, wherever that lies.
  std::string version() const;

 private:
  std::shared_ptr<const CaseLibrary> library_;
};

}  // namespace warplab::course
