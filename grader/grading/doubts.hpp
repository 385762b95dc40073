#pragma once

#include <span>

#include "grader/course/case.hpp"
#include "grader/grading/evidence.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Whether a file that was right on every case may still be wrong at the bench size, going by a sample of its blocks
/// there, and running them all would take only seconds. A doubt costs time, and never a point.
///
/// `buffers` are those of any case.
bool deserves_whole_run(const BenchCase& sample, const Evidence& cases, std::span<const course::Buffer> buffers);

}  // namespace warplab::grading
