#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/warplab/abi.hpp"
#include "grader/course/lab.hpp"

namespace warplab::course {

/// The first mistake that a lab's own code makes, and the calls that led to it. Nothing may throw across the boundary
/// between the two sides, so it is kept for later.
struct Complaint {
  std::string message;
  std::vector<void*> calls;

  std::nullptr_t make(const std::string& what);
  /// Complains if the case has none of that name.
  bool find_parameter(const CaseSpec& spec, const std::string& name, int64_t& value);
};

/// A lab's cases.cpp, compiled and loaded.
class CaseLibrary {
 public:
  /// Throws Error, with the compiler's messages, if it does not compile.
  explicit CaseLibrary(const Lab& lab);

  /// Runs code that calls into the library. If that complains or crashes, throws an Error that reads
  /// "cases.cpp:LINE: `doing`: message."
  void run(const std::string& doing, Complaint& complaint, const std::function<void()>& code) const;

  /// In the cache, whose folders are named after what went into them.
  const std::filesystem::path& file() const { return file_; }

  std::filesystem::path data_folder;
  abi::MakeCase make_case = nullptr;
  abi::CheckCase check_case = nullptr;  ///< Null if the lab has no checker.

 private:
  std::string place_of(const std::vector<void*>& calls) const;

  std::filesystem::path source_, file_;
  std::shared_ptr<void> handle_;
};

}  // namespace warplab::course
