#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

#include "common/error.hpp"
#include "grader/cli/bench/commands.hpp"
#include "grader/cli/calibrate_command.hpp"
#include "grader/cli/check_command.hpp"
#include "grader/cli/classroom/commands.hpp"
#include "grader/cli/lab_command.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/parser.hpp"
#include "grader/cli/profile/commands.hpp"
#include "grader/cli/study/commands.hpp"

namespace warplab::cli {

Command root_command() {
  Command root{.name = "warplab",
               .summary = "CUDA labs, graded on exact hardware counters, with or without a GPU.",
               .options = {labs_option()},
               .run = welcome,
               .subcommands = {check_command()}};
  for (const auto& group : {profile_commands(), bench_commands(), study_commands(), classroom_commands()}) {
    root.subcommands.insert(root.subcommands.end(), group.begin(), group.end());
  }
  root.subcommands.push_back(calibrate_command());
  root.subcommands.push_back(lab_command());
  return root;
}

}  // namespace warplab::cli

namespace {

void say_why(const std::exception_ptr& failure) {
  try {
    if (failure) std::rethrow_exception(failure);
    std::fputs("warplab: it had to stop, for want of memory or by a fault of its own. Your code is not the cause.\n",
               stderr);
  } catch (const warplab::Error& error) {
    std::fprintf(stderr, "warplab: %s\n", error.what());
  } catch (const std::bad_alloc&) {
    std::fputs("warplab: this machine has run out of memory, or warplab has reached its `ulimit -v`.\n", stderr);
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "warplab: this machine refused something, and your code is not the cause: %s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplab: a fault in warplab itself, not in your code: %s\n", error.what());
  } catch (...) {
    std::fputs("warplab: a fault in warplab itself or in the lab, not in your code.\n", stderr);
  }
}

/// With less, the dynamic loader can run out of memory, and it then ends the process with a status of its own.
void require_address_space() {
  constexpr rlim_t kLeast = rlim_t{128} << 20;
  rlimit limit{};
  if (::getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < kLeast) {
    throw warplab::Error("this machine's limit on memory (ulimit -v) is under 128 MiB, which is too little to run in.");
  }
}

}  // namespace

int main(int argc, char** argv) {
  // Memory can also run out in a destructor or in a thread, from where no exception reaches us. The janitor tidies up.
  std::set_terminate([] {
    say_why(std::current_exception());
    ::_exit(warplab::cli::kNoGrade);
  });
  // A child that dies mid-message must come back as a failed write, not end the grader.
  std::signal(SIGPIPE, SIG_IGN);
  // So must a file that outgrows `ulimit -f`.
  std::signal(SIGXFSZ, SIG_IGN);
  // A standard stream that was closed must not lend its number to a socket. Opened this way, writing to it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
  try {
    require_address_space();
    return warplab::cli::dispatch(warplab::cli::root_command(), {argv + 1, argv + argc});
  } catch (...) {
    say_why(std::current_exception());
  }
  return warplab::cli::kNoGrade;
}
