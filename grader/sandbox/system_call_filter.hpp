#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <vector>

#include "grader/sandbox/confinement.hpp"

namespace warplab::sandbox {

/// The seccomp filter of a profile. It is built in the parent, as a forked child may not allocate.
class SystemCallFilter {
 public:
  explicit SystemCallFilter(Confinement::Profile profile);

  /// In the child, after `no_new_privs`. False, with errno set, if the kernel refuses.
  bool install();

  /// The `program` filter is installed before `exec`, so it must allow one. It allows only a call that carries this
  /// random number as a spare fourth argument, which the new program has no way to learn.
  uint64_t exec_password() const { return exec_password_; }

 private:
  uint64_t exec_password_ = 0;
  std::vector<sock_filter> instructions_;
};

}  // namespace warplab::sandbox
