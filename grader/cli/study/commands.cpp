#include "grader/cli/study/commands.hpp"

#include "grader/cli/study/completion.hpp"
#include "grader/cli/study/debug.hpp"
#include "grader/cli/study/doctor.hpp"
#include "grader/cli/study/hint.hpp"
#include "grader/cli/study/init.hpp"
#include "grader/cli/study/list.hpp"
#include "grader/cli/study/read.hpp"
#include "grader/cli/study/reset.hpp"
#include "grader/cli/study/watch.hpp"

namespace warplab::cli {

std::vector<Command> study_commands() {
  using namespace study;
  return {init_command(),  list_command(),  read_command(),   watch_command(),      hint_command(),
          debug_command(), reset_command(), doctor_command(), completion_command(), complete_command()};
}

int welcome(const Arguments& arguments) { return study::say_what_is_next(arguments); }

}  // namespace warplab::cli
