#pragma once

#include "grader/standin/channel.hpp"

/// Pages of managed and pinned memory that a card would still be writing. The program cannot touch one without the
/// supervisor hearing of it; then it goes on as before.
namespace warplab::standin {

/// Call once the program has memory that both it and the device can reach.
void start_guarding();
bool guarding();

/// Brings the guards up to date, after the device has been given work or after a wait.
void guard_new_writes();
void release_finished_writes();
/// For a copy of the stand-in's own, after which it must call guard_new_writes.
void lift_guards();

/// For the handler of SIGSEGV. True if the access should be tried again.
bool pass_guard(const void* address);

}  // namespace warplab::standin
