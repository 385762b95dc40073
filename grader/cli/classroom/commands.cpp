#include "grader/cli/classroom/commands.hpp"

namespace warplab::cli {

std::vector<Command> classroom_commands() { return {}; }

}  // namespace warplab::cli
