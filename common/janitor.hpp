#pragma once

#include <sys/types.h>

#include <filesystem>

/// A process that outlives us by a moment, to kill our children and remove our scratch files. It notices our end as the
/// closing of a socket, so it also works after `kill -9`, and we need no signal handlers. Started on first use.
namespace warplab::janitor {

/// This process's private folder in $TMPDIR. Its path needs no quoting in a shell, which nvcc relies on.
std::filesystem::path scratch_root();

/// `target` is as for kill(2): a process, or a process group if negative. Forget it before reaping it, as its number
/// may then be given to another.
void watch(pid_t target);
void forget(pid_t target);

}  // namespace warplab::janitor
