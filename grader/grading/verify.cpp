#include "grader/grading/verify.hpp"

#include <algorithm>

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
    throw Error(warplab::format("{} does not declare `void {}(...);`, the function that lab.toml names.",
                                printable_line(lab.header().string()), lab.function));
  }
  const std::string text = warplab::format("#include \"{}\"\nvoid {} {{}}\n", lab.header().filename().string(),
                                           code.substr(name, end - name));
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
  const auto in_check = [&](const CheckResult& check) { return contains(check.message, words); };
  const auto in_hazard = [&](const Hazard& hazard) { return contains(hazard.finding.message, words); };
  const bool in_mismatch =
      result.failed_case && result.failed_case->mismatch && contains(result.failed_case->mismatch->explanation, words);
  return in_mismatch || std::any_of(result.checks.begin(), result.checks.end(), in_check) ||
         std::any_of(result.hazards.begin(), result.hazards.end(), in_hazard);
}

bool zeros_pass(const course::Buffer& buffer) {
  if (buffer.after.empty()) return true;
  std::vector<std::byte> zeroed(buffer.before.data(), buffer.before.data() + buffer.before.size());
  const Elements elements(buffer, zeroed);
  for (size_t i = 0; i < elements.size(); ++i) {
    if (elements.protected_element(i)) continue;
    std::fill_n(&zeroed[i * buffer.element_size], buffer.element_size, std::byte{0});
    if (!elements.right(i)) return false;
  }
  return true;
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
  if (expected.score && result.score != *expected.score) {
    found.push_back(warplab::format("It scores {}, not {}.", result.score, *expected.score));
  }
  if (expected.fails &&
      !std::is_permutation(failed.begin(), failed.end(), expected.fails->begin(), expected.fails->end())) {
    found.push_back(warplab::format("It fails {}, where {} should fail.", or_none(failed), or_none(*expected.fails)));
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
  return std::all_of(lab.cases.begin(), lab.cases.end(), [&](const course::CaseSpec& spec) {
    const course::Case task = maker.make(spec, ++seed);
    return std::all_of(task.buffers.begin(), task.buffers.end(), zeros_pass);
  });
}

}  // namespace warplab::grading
