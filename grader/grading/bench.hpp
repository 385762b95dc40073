#pragma once

#include <functional>
#include <string>

#include "grader/backend/worker.hpp"
#include "grader/grading/result.hpp"
#include "grader/toolchain/source.hpp"

namespace warplab::grading {

/// What `bench` found for one file.
struct BenchResult {
  std::string lab;
  std::string file;  ///< As the user named it.
  std::vector<SourceFile> sources;
  std::string compiler_output;  ///< If it did not build.
  BenchCase call;               ///< Its `failure` also tells of a file that does not build or is wrong.
};

/// Builds a submission for the card and times it at the lab's bench size: on a GPU's worker by running it, and on the
/// emulator by an estimate. Throws Error if the lab has no such size.
BenchResult bench(const course::Lab& lab, const toolchain::Source& source, backend::Worker& worker,
                  const cards::Card& card, const std::function<void(const std::string&)>& on_progress);

}  // namespace warplab::grading
