#include "grader/report/gcc_format.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/compiler_remarks.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/profile_summary.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

/// The line as the editor has it, or nothing.
std::string saved_line(const std::string& path, int number) {
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) return "";
  const std::vector<std::string> lines = split_lines(decode_text(read_file(path)).value_or(""));
  return number >= 1 && static_cast<size_t>(number) <= lines.size() ? lines[number - 1] : "";
}

/// The byte, from 1, at which the code goes on after `before`; or else where it starts. nvcc quotes a line with its
/// own spacing, so spaces are not compared.
size_t column_after(std::string_view before, std::string_view line) {
  const size_t start = line.find_first_not_of(" \t");
  if (start == std::string_view::npos) return 1;
  size_t at = start;
  for (const char next : before) {
    if (next == ' ' || next == '\t') continue;
    if (at >= line.size() || line[at] != next) return start + 1;
    at = std::min(line.find_first_not_of(" \t", at + 1), line.size());
  }
  return at + 1;
}

class EditorList {
 public:
  explicit EditorList(std::string main_path) : main_path_(std::move(main_path)) {}

  /// `name` is what a SourceLine calls the file at `path`.
  void add_file(const std::string& name, const std::string& path) { paths_.emplace(name, path); }
  /// Where findings go that have no line in the user's files.
  void set_default_place(const device::SourceLine& where) {
    if (knows(where)) default_place_ = where;
  }
  bool knows(const device::SourceLine& where) const {
    return where.line > 0 && (where.file.empty() || paths_.contains(where.file));
  }

  void add(Severity severity, const device::SourceLine& where, std::string_view text) {
    const device::SourceLine& place = knows(where) ? where : default_place_;
    const std::string& path = place.file.empty() ? main_path_ : paths_.at(place.file);
    add_at(severity, path, place.line, column_after("", saved_line(path, place.line)), text);
  }

  /// A race has two lines, and each gets a mark.
  void add_hazard(Severity severity, const device::SourceLine& where, const device::SourceLine& other,
                  const std::string& label, const std::string& text) {
    add(severity, where, label + ": " + text);
    if (knows(other) && other != where) add(severity, other, label + ": This is the other access. " + text);
  }

  void add_diagnosis(const diagnosis::Diagnosis& found) {
    add(Severity::warning, found.where,
        warplab::format("{}: {} {}", diagnosis::id(found.pattern), found.message, cost_sentence(found)));
  }

  /// Returns whether any was an error.
  bool add_compiler_messages(std::string_view messages) {
    bool errors = false;
    for (const Remark& remark : remarks_in(messages)) {
      errors = errors || remark.severity == Severity::error;
      if (std::error_code unreadable; remark.line == 0 || !fs::is_regular_file(remark.file, unreadable)) {
        const std::string place = remark.line == 0 ? "" : warplab::format(" ({}, line {})", remark.file, remark.line);
        add(remark.severity, {}, remark.text + place);
        continue;
      }
      const size_t column =
          remark.column > 0 ? remark.column : column_after(remark.before, saved_line(remark.file, remark.line));
      add_at(remark.severity, remark.file, remark.line, column, remark.text);
    }
    return errors;
  }

  const std::string& text() const { return text_; }

 private:
  void add_at(Severity severity, const std::string& path, int line, size_t column, std::string_view text) {
    const std::string entry = warplab::format("{}:{}:{}: {}: {}\n", printable_line(path), line, column,
                                              severity == Severity::error ? "error" : "warning",
                                              printable_line(replace_all(trim(text), "\n", " ")));
    if (said_.insert(entry).second) text_ += entry;
  }

  std::string main_path_;
  std::map<std::string, std::string> paths_;
  device::SourceLine default_place_{"", 1};
  std::set<std::string> said_;
  std::string text_;
};

std::string as_sentence(std::string_view text) {
  return std::string(text) + (text.empty() || text.ends_with('.') || text.ends_with('?') ? "" : ".");
}

std::string failure_line(const grading::Result& result, const grading::CheckResult& check) {
  std::vector<std::string> sentences = {as_sentence(check.message)};
  const auto add = [&](const std::string& part, const std::string& sentence) {
    if (!contains(check.message, part)) sentences.push_back(as_sentence(sentence));
  };
  for (const grading::Measure& measure : check.measures) {
    if (!measure.met) add(measure.text, measure.text);
  }
  if (check.id == course::kCorrect && result.failed_case) {
    add(result.failed_case->name, failed_case_sentence(*result.failed_case));
    if (const std::optional<grading::Mismatch>& mismatch = result.failed_case->mismatch) {
      add(mismatch->explanation, mismatch->explanation);
      if (!mismatch->examples.empty()) {
        const grading::WrongElement& first = mismatch->examples.front();
        add(first.expected, warplab::format("{}: expected {}, found {}", first.place, first.expected, first.actual));
      }
    }
  }
  return check.id + ": " + join(sentences, " ");
}

}  // namespace

std::string check_gcc(const grading::Result& result) {
  EditorList list(result.file);
  for (const grading::SourceFile& file : result.sources) {
    const bool main = &file == result.sources.data();
    list.add_file(file.name, main ? result.file : (fs::path(result.file).parent_path() / file.name).string());
  }
  const bool did_not_compile = list.add_compiler_messages(result.compiler_output);
  for (auto use = result.kernels.rbegin(); use != result.kernels.rend(); ++use) {
    if (use->launches > 0) list.set_default_place(use->kernel.where);
  }

  const names::KernelNames kernels = kernel_names(result);
  const auto add_hazards = [&](Severity severity, const std::vector<const grading::Hazard*>& hazards) {
    for (const grading::Hazard* hazard : hazards) {
      const device::Finding& finding = hazard->finding;
      list.add_hazard(severity, finding.where, finding.other, std::string(name_of(finding.kind)),
                      kernels.briefly(finding.message) + " " + hazard_context(*hazard, kernels));
    }
    return !hazards.empty();
  };
  for (const grading::CheckResult& check : result.checks) {
    if (check.status != grading::Status::fail || add_hazards(Severity::error, hazards_of(result, check.id))) continue;
    // A failed build quotes the first error, and is worth a line of its own only if it adds advice.
    const std::string said = check.message.substr(std::min(check.message.find(": "), check.message.size()));
    if (check.id == course::kBuild && did_not_compile && !said.empty() &&
        contains(list.text(), said.substr(0, said.size() - 1))) {
      continue;
    }
    list.add(Severity::error, check.where, failure_line(result, check));
    for (const diagnosis::Diagnosis& found : check.diagnoses) list.add_diagnosis(found);
  }
  add_hazards(Severity::warning, hazards_of(result, ""));
  return list.text();
}

std::string profile_gcc(const profiling::Profile& profile) {
  EditorList list(profile.sources.empty() ? profile.file : profile.sources.front().path);
  for (const toolchain::SourceFile& file : profile.sources) list.add_file(file.name, file.path);
  for (const Warning& warning : warnings_of(profile)) {
    const bool harmless = std::any_of(profile.hazards.begin(), profile.hazards.end(), [&](const auto& hazard) {
      return name_of(hazard.finding.kind) == warning.kind && device::is_warning(hazard.finding.kind);
    });
    list.add_hazard(harmless ? Severity::warning : Severity::error, warning.where, warning.other, warning.kind,
                    warning.message);
  }
  for (const diagnosis::KernelReview& review : profile.reviews) {
    list.set_default_place(review.kernel->where);
    for (const diagnosis::Diagnosis& found : review.diagnoses) list.add_diagnosis(found);
  }
  return list.text();
}

std::string compiler_gcc(std::string_view messages, const std::string& main_path) {
  EditorList list(main_path);
  list.add_compiler_messages(messages);
  return list.text();
}

}  // namespace warplab::report
