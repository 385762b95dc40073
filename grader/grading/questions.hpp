#pragma once

#include <string>

#include "grader/backend/worker.hpp"
#include "grader/course/case.hpp"
#include "grader/grading/result.hpp"
#include "grader/toolchain/source.hpp"

/// A check that asks for a prediction, which the student writes in a comment: `// answer ID: 1024`.
namespace warplab::grading {

struct Truth {
  double number = 0;
  device::Bound bound = device::Bound::launch;
  std::string text;  ///< As a student would write it.
};

/// What the emulator finds, on the lab's first card or else on `card`. Throws Error if the question's file is at fault.
Truth true_answer(const course::Lab& lab, const course::Question& question, const course::CaseMaker& maker,
                  backend::Worker& emulator, const cards::Card& card);

struct Marked {
  bool right = false;
  std::string message;  ///< It never gives the answer away.
  device::SourceLine where;
};

Marked mark_answer(const std::string& id, const course::Question& question, const toolchain::SourceFile& file,
                   const Truth& truth);

}  // namespace warplab::grading
