#include <csignal>
#include <cstdio>
#include <exception>

#include "common/error.hpp"
#include "grader/cli/bench/commands.hpp"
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
               .summary = "CUDA memory labs, graded on exact hardware counters, with or without a GPU.",
               .options = {labs_option()},
               .run = welcome,
               .subcommands = {check_command()}};
  for (const auto& group : {profile_commands(), bench_commands(), study_commands(), classroom_commands()}) {
    root.subcommands.insert(root.subcommands.end(), group.begin(), group.end());
  }
  root.subcommands.push_back(lab_command());
  return root;
}

}  // namespace warplab::cli

int main(int argc, char** argv) {
  // A child that dies mid-message must come back as a failed write, not end the grader.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return warplab::cli::dispatch(warplab::cli::root_command(), {argv + 1, argv + argc});
  } catch (const warplab::Error& error) {
    std::fprintf(stderr, "warplab: %s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplab: a fault in warplab itself, not in your code: %s\n", error.what());
  }
  return warplab::cli::kNoGrade;
}
