#include "grader/cli/classroom/commands.hpp"

namespace warplab::cli {

std::vector<Command> classroom_commands() {
  return {grade_command(),      regrade_command(), term_command(),
          grade_task_command(), export_command(),  autograde_command()};
}

}  // namespace warplab::cli
