#include "grader/grading/verify.hpp"

#include <algorithm>
#include <tuple>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/course/case.hpp"
#include "grader/grading/elements.hpp"

namespace warplab::grading {
namespace {

using Role = Specimen::Role;

/// Defines the function, with an empty body, by repeating the header's declaration.
toolchain::Source do_nothing(const course::Lab& lab) {
  std::string code;
  for (const std::string& line : split_lines(decode_text(read_file(lab.header())).value_or(""))) {
    code += line.substr(0, line.find("//")) + "\n";
  }
  code = replace_all(code, lab.function + " (", lab.function + "(");
  const size_t name = code.rfind(lab.function + "("), end = code.find(';', name);
  if (end == std::string::npos) {
    throw Error(warplab::format("{} does not declare `{}(...);`, the function that lab.toml names.",
                                printable_line(lab.header().string()), lab.function));
  }
  const std::string text = warplab::format(
      "#include \"{}\"\ntemplate <class R, class... A> R result_of_lab(R (*)(A...));\n"
      "using LabResult = decltype(result_of_lab(&{}));\nLabResult {} {{ return LabResult(); }}\n",
      lab.header().filename().string(), lab.function, code.substr(name, end - name));
  return {.main = {"do-nothing.cu", "do-nothing.cu", text}, .directory = lab.folder, .hash = sha256(text)};
}

toolchain::Source stub_of(const course::Lab& lab) {
  toolchain::Source stub = toolchain::read_source(lab.stub());
  stub.main.name = lab.source().filename().string();
  return stub;
}

std::vector<fs::path> attempt_files(const course::Lab& lab) {
  std::vector<fs::path> files;
  std::error_code none;
  for (const fs::directory_entry& entry : fs::directory_iterator(lab.attempts(), none)) {
    if (entry.path().extension() == ".cu") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string or_none(const std::vector<std::string>& ids) { return ids.empty() ? "none" : join(ids, ", "); }

bool says(const Result& result, const std::string& words) {
  const auto in_diagnosis = [&](const diagnosis::Diagnosis& found) { return contains(found.message, words); };
  const auto in_check = [&](const CheckResult& check) {
    return contains(check.message, words) || std::any_of(check.diagnoses.begin(), check.diagnoses.end(), in_diagnosis);
  };
  const auto in_hazard = [&](const Hazard& hazard) { return contains(hazard.finding.message, words); };
  const bool in_mismatch =
      result.failed_case && result.failed_case->mismatch && contains(result.failed_case->mismatch->explanation, words);
  return in_mismatch || std::any_of(result.checks.begin(), result.checks.end(), in_check) ||
         std::any_of(result.hazards.begin(), result.hazards.end(), in_hazard);
}

bool zeros_pass(const course::Case& task) {
  std::vector<std::vector<std::byte>> zeroed;
  for (const course::Buffer& buffer : task.buffers) {
    std::vector<std::byte>& bytes =
        zeroed.emplace_back(buffer.before.data(), buffer.before.data() + buffer.before.size());
    const Elements elements(buffer, bytes);
    for (size_t i = 0; !buffer.after.empty() && i < elements.size(); ++i) {
      if (i < buffer.compared && elements.protected_element(i)) continue;
      std::fill_n(&bytes[i * buffer.element_size], buffer.element_size, std::byte{0});
      if (!elements.right(i)) return false;
    }
  }
  return !task.rejection({zeroed.begin(), zeroed.end()});
}

}  // namespace

Specimen read_attempt(const course::Lab& lab, const fs::path& file, const std::string& name) {
  Specimen attempt{Role::attempt, name, toolchain::read_source(file)};
  attempt.expected = course::read_expectation(lab, attempt.source.main.path, attempt.source.main.text);
  if (!attempt.expected.score) {
    throw Error(attempt.source.main.path + " must start with the score that it should get, as in `// score: 30`.");
  }
  return attempt;
}

std::vector<Specimen> specimens_of(const course::Lab& lab) {
  if (!fs::exists(lab.solution())) {
    throw Error(warplab::format("{} cannot be verified without its solution, {}.", lab.name,
                                printable_line(lab.solution().string())));
  }
  std::vector<Specimen> all = {
      {Role::stub, "stub", stub_of(lab), {.score = 0}},
      {Role::do_nothing, "do-nothing file", do_nothing(lab), {.score = 0}},
      {Role::solution,
       "solution",
       toolchain::read_source(lab.solution()),
       {lab.max_score(), std::vector<std::string>{}}},
  };
  for (const fs::path& file : attempt_files(lab)) {
    all.push_back(read_attempt(lab, file, "attempts/" + printable_line(file.filename().string())));
  }
  return all;
}

std::vector<std::string> departures(const Specimen& specimen, const Result& result) {
  const course::Expectation& expected = specimen.expected;
  std::vector<std::string> found, failed;
  for (const CheckResult& check : result.checks) {
    if (check.status == Status::fail) failed.push_back(check.id);
  }
  const int lowest = expected.score.value_or(result.score), highest = expected.highest_score.value_or(lowest);
  if (result.score < lowest || result.score > highest) {
    const std::string range = highest == lowest ? "" : warplab::format(" to {}", highest);
    found.push_back(warplab::format("It scores {}, not {}{}.", result.score, lowest, range));
  }
  if (expected.fails &&
      !std::is_permutation(failed.begin(), failed.end(), expected.fails->begin(), expected.fails->end())) {
    found.push_back(
        warplab::format("The checks that fail are: {}. Expected were: {}.", or_none(failed), or_none(*expected.fails)));
  }
  // A file that has rotted scores 0 too, and proves nothing.
  if (!expected.fails && result.checks.front().status == Status::fail) found.emplace_back("It does not build.");
  for (const std::string& words : expected.says) {
    if (!says(result, words)) found.push_back(warplab::format("No message says '{}'.", words));
  }
  return found;
}

bool accepts_all_zeros(const course::Lab& lab) {
  const course::CaseMaker maker(lab);
  uint64_t seed = 0;
  return std::all_of(lab.cases.begin(), lab.cases.end(),
                     [&](const course::CaseSpec& spec) { return zeros_pass(maker.make(spec, ++seed)); });
}

void make_on_many_seeds(const course::Lab& lab) {
  constexpr uint64_t kSeeds = 200, kBytesOfEachCase = 1 << 20;
  const course::CaseMaker maker(lab);
  for (const course::CaseSpec& spec : lab.cases) {
    uint64_t bytes = 0;
    for (uint64_t seed = 0; seed < kSeeds && bytes < kBytesOfEachCase; ++seed) bytes += maker.make(spec, seed).bytes();
  }
}

void Spread::add(const Result& result) {
  ++runs_;
  if (result.tolerance_use.share > tolerance_.share) tolerance_ = result.tolerance_use;
  for (const CheckResult& check : result.checks) {
    for (const Measure& measure : check.measures) {
      const course::Limit& limit = measure.limit;
      const auto known = std::find_if(margins_.begin(), margins_.end(), [&](const Margin& margin) {
        const course::Limit& other = margin.worst.limit;
        return margin.check == check.id && std::tie(limit.counter, limit.per, limit.when, limit.min, limit.max) ==
                                               std::tie(other.counter, other.per, other.when, other.min, other.max);
      });
      if (known == margins_.end()) {
        margins_.push_back({check.id, measure, measure.margin});
        continue;
      }
      known->best = std::max(known->best, measure.margin);
      if (measure.margin < known->worst.margin) known->worst = measure;
    }
  }
}

std::vector<std::string> Spread::too_thin() const {
  // A few seeds show only part of the range that a class's seeds will.
  constexpr double kTimesTheSpread = 3, kMostOfTolerance = 0.5;
  std::vector<std::string> lines;
  for (const Margin& margin : margins_) {
    const double spread = margin.best - margin.worst.margin;
    if (spread == 0 || margin.worst.margin >= kTimesTheSpread * spread) continue;
    lines.push_back(
        warplab::format("{}: the margin on {} is too thin. It went from {:+.2f}% to {:+.2f}% over {}, so a right file "
                        "may fail on another seed. Leave at least {:.2f}%.",
                        margin.check, margin.worst.limit.counter, 100 * margin.worst.margin, 100 * margin.best,
                        counted(runs_, "run"), 100 * kTimesTheSpread * spread));
  }
  if (tolerance_.share > kMostOfTolerance) {
    lines.push_back(
        warplab::format("The tolerance on `{}` is too thin. With {}, an error was {:.0f}% of it, so a right file may "
                        "fail on another seed, or by adding in another order. Allow at least twice the error.",
                        tolerance_.buffer, tolerance_.case_name, 100 * tolerance_.share));
  }
  return lines;
}

}  // namespace warplab::grading
