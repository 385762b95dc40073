#include "grader/grading/questions.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/grading/build.hpp"
#include "grader/grading/measure.hpp"
#include "grader/grading/trial.hpp"

namespace warplab::grading {
namespace {

/// Every student is asked about the same inputs.
constexpr uint64_t kQuestionSeed = 0;

struct Written {
  std::string text;
  int line = 0;
};

/// The comments that answer this question, but for those that are still blank or a question mark.
std::vector<Written> answers_in(const std::string& code, const std::string& id) {
  std::vector<Written> found;
  int number = 0;
  for (const std::string& line : split_lines(lower_case(code))) {
    ++number;
    const size_t comment = std::min(line.find("//"), line.find("/*")), colon = line.find_first_of(":=", comment);
    if (colon == std::string::npos) continue;
    std::string label = line.substr(comment, colon - comment);
    std::erase_if(label, [](char c) { return contains("/* \t", {&c, 1}); });
    const std::string rest = line.substr(colon + 1);
    const std::string text(trim(rest.substr(0, std::min(rest.find("//"), rest.find("*/")))));
    if (label == "answer" + id && !text.empty() && text != "?") found.push_back({text, number});
  }
  return found;
}

/// "4096", "4,096 sectors" or "2.5". Not "2,5" or "4 * 32", which could be misread.
std::optional<double> number_in(const std::string& text) {
  const size_t end = std::min(text.find(' '), text.size());
  if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyz .", end) != std::string::npos) return std::nullopt;
  std::string digits = text.substr(0, end);
  for (size_t comma = digits.find_first_of(",_'"); comma != std::string::npos; comma = digits.find_first_of(",_'")) {
    if (std::min(digits.find_first_not_of("0123456789", comma + 1), digits.size()) != comma + 4) return std::nullopt;
    digits.erase(comma, 1);
  }
  char* rest = nullptr;
  const double number = std::strtod(digits.c_str(), &rest);
  return !digits.empty() && *rest == '\0' && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

Marked mark_bound(const std::string& text, const Truth& truth) {
  std::vector<std::string> ids;
  for (const device::BoundName& name : device::kBoundNames) {
    ids.emplace_back(name.id);
    if (text != name.id && text != lower_case(name.words) && (name.id != "l1" || !text.starts_with("shared"))) continue;
    const bool right = name.id == device::name_of(truth.bound).id;
    return {right, warplab::format("the estimate's bound is {}{}", right ? "" : "not ", name.words)};
  }
  return {false, warplab::format("'{}' is not a bound. Choose from {}.", text, listed(ids, "or"))};
}

Marked mark_number(const std::string& text, const course::Question& question, const Truth& truth) {
  const std::optional<double> number = number_in(text);
  if (!number) return {false, warplab::format("'{}' is not a plain number, such as 4096 or 2.5.", text)};
  if (std::fabs(*number - truth.number) <= (question.tolerance + 1e-12) * truth.number) {
    return {true, warplab::format("{} is right: the emulator finds {}", text, truth.text)};
  }
  return {false, warplab::format("{} is too {}", text, *number > truth.number ? "high" : "low")};
}

}  // namespace

Truth true_answer(const course::Lab& lab, const course::Question& question, const course::CaseMaker& maker,
                  backend::Worker& emulator, const cards::Card& card) {
  const auto fault = [&](const std::string& why, int line = 0) {
    return Error(warplab::format(
        "{}: the question's file, {}{}, {} This is a mistake in the lab, so there is no grade.", question.place,
        printable_line(question.file.string()), line == 0 ? "" : warplab::format(":{}", line), why));
  };
  if (!present(question.file)) throw fault("is missing.");
  const cards::Card& modelled = lab.cards.empty() ? card : cards::find_card(lab.cards.front());
  const Build built = build(lab, toolchain::read_source(question.file), modelled);
  if (built.problem) throw fault("does not build: " + built.problem->message, built.problem->line);

  const course::Case task = maker.make(question.spec, kQuestionSeed);
  host::CallOptions options = budget_for(task);
  options.estimate = question.on_bound();
  options.find_races = !options.estimate;
  emulator.set_deadline(kEmulatorDeadline);
  host::Session session(built.program, emulator, modelled);
  const CaseRun run = run_case(session, task, {.call = options, .inspect = false});
  if (run.call.ending != runtime::Ending::returned)
    throw fault("does not finish: " + run.call.message, run.call.where.line);
  if (!run.call.violations.empty()) throw fault("breaks a rule: " + run.call.violations.front().message);
  if (!run.call.invalid_launches.empty()) throw fault("fails to launch: " + run.call.invalid_launches.front().message);
  if (run.call.launches.empty()) throw fault("launches no kernel.");
  for (const record::Hazard& hazard : run.call.hazards) {
    if (device::is_memory_error(hazard.finding.kind))
      throw fault("has a memory error: " + hazard.finding.message, hazard.finding.where.line);
  }

  CountedCase call = counted_case(task, run.call);
  add_up(call, inputs_of(task));
  if (question.on_bound()) {
    if (!call.totals.estimate) throw fault("has no estimate of its time.");
    return {.bound = call.totals.estimate->bound, .text = std::string(device::name_of(call.totals.estimate->bound).id)};
  }
  const double base = base_of(call, question.per);
  if (base == 0) throw fault("makes `per` 0.");
  const double number = value_of(call, question.counter) / base;
  return {.number = number,
          .text = number == std::floor(number) ? grouped(static_cast<uint64_t>(number))
                                               : warplab::format("{:.4g}", number)};
}

Marked mark_answer(const std::string& id, const course::Question& question, const toolchain::SourceFile& file,
                   const Truth& truth) {
  const std::vector<Written> answers = answers_in(file.text, id);
  if (answers.empty()) {
    return {false, warplab::format("No answer yet. Add the comment `// answer {}: {}` to your file.", id,
                                   question.on_bound() ? "BOUND" : "NUMBER")};
  }
  const Written& first = answers.front();
  for (const Written& other : answers) {
    if (other.text == first.text) continue;
    return {false,
            warplab::format("Lines {} and {} give different answers. Keep one.", first.line, other.line),
            {file.name, other.line}};
  }
  const std::string text = printable_line(shortened(first.text, 60));
  Marked marked = question.on_bound() ? mark_bound(text, truth) : mark_number(text, question, truth);
  marked.where = {file.name, first.line};
  return marked;
}

}  // namespace warplab::grading
