#pragma once

#include "common/descriptor.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::sandbox {

/// A child that has reached `exec`. Its owner must tell the janitor to forget `kill_target`, and then reap it.
struct Child {
  pid_t id = 0;
  /// For kill(2): its process group, if it leads one.
  pid_t kill_target = 0;
  /// Open for the streams that are captured.
  Descriptor output;
  Descriptor error;
};

/// Forks, confines and executes. Throws an Error that names the step that failed.
Child spawn(const Command& command, FileGuard guard);

}  // namespace warplab::sandbox
