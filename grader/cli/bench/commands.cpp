#include "grader/cli/bench/commands.hpp"

#include "grader/cli/bench/bench.hpp"
#include "grader/cli/options.hpp"

namespace warplab::cli {

std::vector<Command> bench_commands() {
  return {{.name = "bench",
           .summary = "On a GPU, time a file at a large size against cudaMemcpy; never graded",
           .options = {lab_argument(), file_argument(), labs_option()},
           .run = bench,
           .footer = "Needs a GPU, but not its counters. Exits 0 with a speed, 1 if the file does not compile or is "
                     "wrong, and 2 if there is no GPU."}};
}

}  // namespace warplab::cli
