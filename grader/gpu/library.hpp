#pragma once

#include <string>

#include "common/error.hpp"
#include "grader/device/worker_setup.hpp"

namespace warplab::gpu {

/// The GPU, or its counters, cannot be used. `what()` is the reason, as Hello::reason words it.
class Unavailable : public Error {
 public:
  Unavailable(device::Obstacle kind, const std::string& reason, std::string remedy = {})
      : Error(reason), obstacle(kind), fix(std::move(remedy)) {}

  device::Obstacle obstacle;
  std::string fix;
};

/// A shared library, opened at run time so that the worker starts on any machine. NVIDIA's cannot be unloaded safely.
class Library {
 public:
  /// `if_unusable` is the obstacle that a missing function is.
  Library(const std::string& file, device::Obstacle if_unusable);

  explicit operator bool() const { return handle_ != nullptr; }

  /// Throws Unavailable if the library is too old to have it.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  std::string file_;
  device::Obstacle if_unusable_;
  void* handle_;
};

}  // namespace warplab::gpu

#define WARPLAB_QUOTED(name) #name
/// Declares a member that is the function of that name in the member `library`. NVIDIA's headers turn some names into
/// versioned ones, and going through a second macro picks that up.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration
#define WARPLAB_IMPORT(name) decltype(::name)* name = library.find<decltype(::name)>(WARPLAB_QUOTED(name))
