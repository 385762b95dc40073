#pragma once

#include "grader/cli/command.hpp"
#include "grader/grading/bench.hpp"

namespace warplab::cli {

/// Times a file at the lab's large size against a copy: on a GPU if there is one, and otherwise by estimate.
int bench(const Arguments& arguments);

/// Leaves `gpu` empty, and returns why, if a time cannot be measured. With `--backend gpu`, that throws Error instead.
std::string open_gpu_to_time(const Arguments& arguments, std::optional<backend::Worker>& gpu);

/// grading::bench, showing progress on standard error.
grading::BenchResult bench_with_progress(const course::Lab& lab, const toolchain::Source& source,
                                         backend::Worker& worker, const cards::Card& card);

}  // namespace warplab::cli
