#include "grader/cli/bench/commands.hpp"

#include "grader/cli/bench/bench.hpp"
#include "grader/cli/bench/compare.hpp"
#include "grader/cli/options.hpp"

namespace warplab::cli {

std::vector<Command> bench_commands() {
  Option bench_backend = backend_option(), compare_backend = backend_option();
  bench_backend.help = "auto measures on a GPU if there is one, and otherwise estimates";
  compare_backend.help = "gpu measures the times; the others estimate them";
  return {{.name = "bench",
           .summary = "Time a file at a large size against cudaMemcpy, on a GPU or by estimate",
           .options = {lab_argument(), file_argument(), bench_backend, device_option(), json_option(), labs_option()},
           .run = bench,
           .footer = "Exits 0 with a speed, 1 if the file does not compile or is wrong, and 2 if it cannot be tried."},
          {.name = "compare",
           .summary = "Set versions side by side: time, bound, and the counts that explain the difference",
           .options =
               {{.name = "LAB", .help = "The lab, or the first saved profile", .takes = Takes::lab, .required = true},
                {.name = "FILE",
                 .help = "Versions of the lab's file, or more profiles",
                 .takes = Takes::file,
                 .repeats = true},
                compare_backend,
                device_option(),
                json_option(),
                html_option(),
                labs_option()},
           .run = compare,
           .footer = "  warplab compare transpose naive.cu tiled.cu    at the lab's bench size\n"
                     "  warplab compare before.json after.json         two files of `profile --json`\n"
                     "Exits 1 if a version does not compile or is wrong."}};
}

}  // namespace warplab::cli
