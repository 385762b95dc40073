#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/sandbox/confinement.hpp"

namespace warplab::sandbox {

using Duration = std::chrono::milliseconds;

/// The most threads that a confined program may have. RLIMIT_NPROC would not bind root.
inline constexpr int max_threads = 256;

/// Zero means no limit.
struct Limits {
  /// By the clock, less any Process::Pause. With a `cpu_time` too, only time asleep counts: it stops a sleeper.
  Duration wall_time{};
  /// Of the process, all threads together, and of each of a compiler's steps. Unlike `wall_time`, it does not depend on
  /// how busy the machine is.
  Duration cpu_time{};
  /// Address space of each process. Allocations past it fail.
  uint64_t memory_bytes = 0;
  /// Size of any one file that is written.
  uint64_t file_bytes = 0;
  /// Captured output, both streams together. The process is killed past it.
  uint64_t output_bytes = 16 << 20;
  /// Of each thread. Zero keeps the shell's `ulimit -s`.
  uint64_t stack_bytes = 0;
};

/// The most of a resource, such as RLIMIT_AS, that this machine lets us give a child. UINT64_MAX if there is no limit.
uint64_t machine_limit(int resource);

enum class Stream {
  null,
  inherit,
  /// Into the Outcome.
  capture,
  /// For `error` only: wherever `output` goes.
  merge,
};

/// Our descriptor `ours` is number `theirs` in the child. We keep ours open; close it once the child has started.
/// Passing one as 0, 1 or 2 overrides the Stream.
struct PassedDescriptor {
  int ours;
  int theirs;
};

struct Command {
  /// The first is the program's path; PATH is not searched.
  std::vector<std::string> arguments;
  /// "NAME=value". Nothing is inherited; see `inherited_environment()`.
  std::vector<std::string> environment;
  /// Ours if empty.
  fs::path directory;
  /// With `inherit` the child stays in our process group, so that it can read the terminal and gets Ctrl-C. Otherwise
  /// it leads a group of its own, and its descendants end with it.
  Stream input = Stream::null;
  Stream output = Stream::capture;
  Stream error = Stream::merge;
  /// Every other descriptor is closed.
  std::vector<PassedDescriptor> descriptors;
  Limits limits;
  Confinement confinement;
  /// What the program sees as argv[0], if not its path. Not for the compiler profile.
  std::string name;
};

struct Outcome {
  enum class End { exited, signalled, killed_by_us, wall_time_limit, cpu_time_limit, output_limit, thread_limit };

  End end = End::exited;
  /// The exit status, or the number of the signal.
  int code = 0;
  /// Raw bytes: pass them through `printable` before showing them.
  std::string output;
  std::string error;
  Duration cpu_time{};

  bool succeeded() const { return end == End::exited && code == 0; }
  /// As a shell reports it: 128 plus the signal's number if there was one.
  int shell_status() const { return end == End::exited ? code : 128 + code; }
  /// Whether it died of a signal that a program under Profile::program can neither cause nor send: an operator's, a
  /// scheduler's, or the kernel's when memory runs out.
  bool killed_from_outside() const;
};

/// To follow a subject: "exited with status 3", "was killed by SIGSEGV (Segmentation fault)".
std::string describe(const Outcome& outcome);

/// A child process. A thread drains its output and enforces its limits, so its owner may simply block on a socket to it
/// and will see that close. It ends with this object, or with us, however we end. Any thread may call any member.
class Process {
 public:
  /// Throws an Error if the program cannot be started.
  explicit Process(const Command& command);
  /// With a given way of confining the compiler, rather than the best.
  Process(const Command& command, FileGuard guard);
  Process(Process&&) noexcept;
  Process& operator=(Process&&) noexcept;
  ~Process();

  pid_t id() const;
  void kill();
  const Outcome& wait();
  /// Nothing if it is still running after `timeout`.
  std::optional<Outcome> wait_for(Duration timeout);

  /// Takes this much off the processor time that the child is using now, for work that it does on our behalf. What it
  /// does not use at once lapses.
  void excuse(std::chrono::nanoseconds work);

  /// Stops the wall clock while it lives: the time that we take to serve a child is not the child's.
  class Pause {
   public:
    explicit Pause(Process& process);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Process& process_;
  };

 private:
  class Monitor;
  std::unique_ptr<Monitor> monitor_;
};

/// Starts it and waits.
Outcome run(const Command& command);

/// Our own environment, for the user's own programs and for the GPU worker.
std::vector<std::string> inherited_environment();

}  // namespace warplab::sandbox
