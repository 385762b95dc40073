#include "grader/cli/profile/commands.hpp"

namespace warplab::cli {

std::vector<Command> profile_commands() { return {}; }

}  // namespace warplab::cli
