#include "grader/cli/bench/commands.hpp"

namespace warplab::cli {

std::vector<Command> bench_commands() { return {}; }

}  // namespace warplab::cli
