#include "grader/cli/study/first_hint.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/words.hpp"

namespace warplab::cli::study {
namespace {

using device::Hazard;
using grading::Wrongness;

std::string array_in(const device::Finding& finding) {
  const std::string& name = finding.name();
  return contains(name, " ") ? name : "`" + name + "`";
}

std::string on_race(const device::Finding& race) {
  const int first = std::min(race.where.line, race.other.line), second = std::max(race.where.line, race.other.line);
  if (race.reach == device::Reach::blocks) {
    return warplab::format(
        "Two blocks meet at one element of {}, and nothing in a kernel makes a block wait for another. Should each "
        "have had an element of its own? If not, the update needs an atomic or a later launch.",
        array_in(race));
  }
  if (first == second || first == 0) {
    return warplab::format(
        "Two threads meet at one element of {} on line {}. Should each have had an element of its own? If not, what "
        "makes one wait for the other?",
        array_in(race), second);
  }
  return warplab::format(
      "Lines {} and {} both touch {}, from different threads. Follow one thread from each line to the other, round any "
      "loop too. On which way does it pass no barrier?",
      first, second, array_in(race));
}

std::string on_hazard(const device::Finding& finding) {
  const int line = finding.where.line;
  const std::string array = array_in(finding);
  switch (finding.kind) {
    case Hazard::out_of_bounds:
      return warplab::format(
          "Line {} goes outside {}. Work out that thread's index by hand. Is the index wrong, is a test missing before "
          "it, or is the array too small?",
          line, array);
    case Hazard::misaligned:
      return warplab::format(
          "Line {} moves several elements of {} at once. That works only from an address that is a multiple of the "
          "access's size. Which element does it start from?",
          line, array);
    case Hazard::use_after_free:
      return warplab::format("Line {} uses {}. Where is that freed, and what runs afterwards?", line, array);
    case Hazard::race: return on_race(finding);
    case Hazard::uninitialised_shared:
      return warplab::format(
          "Line {} reads an element of {} that no thread has filled. Which thread was meant to fill it, and does that "
          "thread come to the store in this case?",
          line, array);
    case Hazard::uninitialised_global:
      return warplab::format(
          "Line {} uses {} before anything has been put there. What should it start as, and who sets that?", line,
          array);
    case Hazard::inactive_lane:
      return warplab::format(
          "Line {} needs several lanes of a warp together, and some are not there. Did they return early, or take "
          "another branch?",
          line);
    default:
      return warplab::format(
          "Follow the pointer that line {} uses back to where it was set. A kernel can use only memory on the device, "
          "and can only read constant memory.",
          line);
  }
}

std::string on_mismatch(const grading::Mismatch& mismatch) {
  if (mismatch.examples.empty()) return "";
  const grading::WrongElement& first = mismatch.examples.front();
  switch (mismatch.kind) {
    case Wrongness::never_written:
      return warplab::format(
          "Nothing wrote {}. Which thread should have? Is it launched, and does it get as far as the store?",
          first.place);
    case Wrongness::must_not_change:
      return warplab::format(
          "{} must stay as it was. Which store can reach it, and which test should have stopped that?", first.place);
    case Wrongness::equals_input:
      return warplab::format(
          "{} is just the input at the same index. Which other input should it have come from, or had added to it? "
          "Find the step that does that, and the test before it.",
          first.place);
    case Wrongness::shifted:
    case Wrongness::misplaced:
      return warplab::format(
          "The value in {} belongs somewhere else, so look first at the indices. Which input did it come from, and "
          "which should it have?",
          first.place);
    case Wrongness::low_bits_lost:
      return "The values are nearly right. Which variable or array on their way has a narrower type than they do?";
    case Wrongness::uninitialised:
    case Wrongness::not_a_number:
    case Wrongness::never_cleared:
      return warplab::format(
          "{} is {}. Outputs, scratch and shared memory do not start as zeros. Does a line read or add to one of them "
          "before it has been set, or did an earlier kernel miss that element? If not, can a value overflow, or be 0 / "
          "0?",
          first.place, first.actual);
    default:
      return warplab::format(
          "{} is {}, and should be {}. Which inputs should go into it? Compare those with the ones that did.",
          first.place, first.actual, first.expected);
  }
}

FirstHint from_hazard(const device::Finding& finding) {
  return {std::string(report::name_of(finding.kind)), on_hazard(finding), finding.where};
}

std::optional<FirstHint> on_wrong_result(const grading::Result& result, const grading::CheckResult& check) {
  if (!result.failed_case) return std::nullopt;
  const grading::FailedCase& failed = *result.failed_case;
  if (failed.hidden) {
    return FirstHint{
        "hidden",
        "Every case that is shown is right. Which sizes do those leave out? `--case` runs any that you choose."};
  }
  const auto warning = [&](Hazard kind) -> const device::Finding* {
    const auto found =
        std::find_if(failed.warnings.begin(), failed.warnings.end(), [&](const auto& f) { return f.kind == kind; });
    return found == failed.warnings.end() ? nullptr : &*found;
  };
  const device::Finding *left = warning(Hazard::left_before_barrier), *unfilled = warning(Hazard::uninitialised_shared);
  if (left != nullptr && unfilled != nullptr) {
    return FirstHint{"left-before-barrier",
                     warplab::format("Some threads return early, before the barrier on line {}, and line {} then reads "
                                     "elements of {} that nobody filled. A thread with no output of its own may still "
                                     "have something to load. Let it stay, and guard only its store.",
                                     left->where.line, unfilled->where.line, array_in(*unfilled)),
                     left->where};
  }
  for (const Hazard kind : {Hazard::uninitialised_shared, Hazard::uninitialised_global, Hazard::inactive_lane}) {
    if (const device::Finding* found = warning(kind)) return from_hazard(*found);
  }
  if (failed.mismatch)
    return FirstHint{grading::name_of(failed.mismatch->kind), on_mismatch(*failed.mismatch), check.where};
  return FirstHint{
      "call",
      warplab::format("Start from what that says, and not from the arithmetic. {}",
                      result.cases_right > 0 ? "Other cases are right: what is special about " + failed.name + "?"
                                             : "It happens in the first case, so it needs no special size."),
      check.where};
}

}  // namespace

std::optional<FirstHint> first_hint(const grading::Result& result) {
  const grading::CheckResult* check = result.first_failure();
  if (check == nullptr) return std::nullopt;
  if (check->id == course::kCorrect) return on_wrong_result(result, *check);
  const std::vector<const grading::Hazard*> hazards = report::hazards_of(result, check->id);
  // Of a hidden case, only the kind and the lines are known.
  if (hazards.empty() || (hazards[0]->finding.buffer.empty() && hazards[0]->finding.kind != Hazard::invalid_address))
    return std::nullopt;
  return from_hazard(hazards[0]->finding);
}

}  // namespace warplab::cli::study
