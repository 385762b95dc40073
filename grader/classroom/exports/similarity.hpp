#pragma once

#include <cstddef>

#include "grader/classroom/exports/bundle.hpp"
#include "grader/classroom/results/class_result.hpp"

namespace warplab::classroom {

struct SimilarityExport {
  Bundle bundle;
  size_t submissions = 0;
};

/// A class's graded files as JPlag, Dolos and MOSS read them: a folder for each submission, and the stub as base code.
/// Group work is there once, and an untouched stub not at all.
SimilarityExport similarity_export(const course::Lab& lab, const ClassResult& result);

}  // namespace warplab::classroom
