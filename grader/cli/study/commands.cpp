#include "grader/cli/study/commands.hpp"

namespace warplab::cli {

std::vector<Command> study_commands() { return {}; }

int welcome(const Arguments&) { return kSuccess; }

}  // namespace warplab::cli
