#pragma once

#include <string>
#include <vector>

#include "grader/grading/result.hpp"
#include "grader/names/kernels.hpp"
#include "grader/report/terminal.hpp"

/// What every rendering of a result says in the same words. The text is not yet escaped.
namespace warplab::report {

/// "emulator, modelling the h100". `gpu` is the GPU that ran the kernels, if any.
std::string backend_sentence(std::string_view backend, const std::string& device, const std::string& gpu);
std::string backend_sentence(const grading::Result& result);

names::KernelNames kernel_names(const grading::Result& result);
names::KernelNames kernel_names(const record::Run& run, const std::vector<record::KernelInfo>& defined = {});

/// The kernels that were launched, or those that never were.
std::string kernel_list(const grading::Result& result, bool launched);

/// Those that fail the check of that id, or the warnings if it is empty.
std::vector<const grading::Hazard*> hazards_of(const grading::Result& result, std::string_view check);

/// "First seen in copy with n = 33; 4 times in all."
std::string hazard_context(const grading::Hazard& hazard, const names::KernelNames& kernels);

/// "Smallest failing case: n = 33."
std::string failed_case_sentence(const grading::FailedCase& failed);

struct Mark {
  std::string_view symbol;
  Tone tone = Tone::plain;
};

/// A tick only for a check that has earned all its points. One that passes, but waits for another, gets a ring.
Mark mark_of(const grading::CheckResult& check);

/// "offset = 1, on the t4". The card is named only if the lab counts on several.
std::string case_label(const grading::Result& result, size_t counted_case);

std::string difference_sentence(const grading::Difference& difference);

/// "70/100", or for one case, which has no score, "passes" or "fails".
std::string score_words(const grading::Result& result);

/// Whether the case's values show all of the buffer that is wrong, so that examples would add nothing.
bool values_show_mismatch(const grading::FailedCase& failed);

struct NextStep {
  std::string label;  ///< "Hint" or "Next".
  std::string command;
  std::string purpose;  ///< What it does, to follow it in a sentence.
};

/// What to run now, the likeliest last. Nothing for full marks, or if the file does not build.
std::vector<NextStep> next_steps(const grading::Result& result);

}  // namespace warplab::report
