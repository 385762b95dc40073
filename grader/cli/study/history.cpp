#include "grader/cli/study/history.hpp"

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/unicode.hpp"
#include "grader/cards/label.hpp"
#include "grader/device/counter_table.hpp"

namespace warplab::report {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, number, checked_at, file, source_hash, score, max_score, passed, failed,
                                   counted_with, counts, estimated_with, estimated_us)

}  // namespace warplab::report

namespace warplab::cli::study {
namespace {

constexpr int kHistoryFormat = 1;
constexpr size_t kMostAttempts = 30;

struct History {
  std::vector<report::Attempt> attempts;
  bool damaged = false, too_new = false;
};

fs::path history_file(const ProgressStore& store, const std::string& lab) {
  return store.folder() / "progress" / (lab + ".attempts.json");
}

History read_history(const fs::path& file) {
  try {
    const std::optional<std::string> text = read_file_if_present(file);
    if (!text) return {};
    const nlohmann::json json = nlohmann::json::parse(*text);
    if (json.at("format").get<int>() > kHistoryFormat) return {.too_new = true};
    return {json.at("attempts").get<std::vector<report::Attempt>>()};
  } catch (const nlohmann::json::exception&) {
    return {.damaged = true};
  }
}

/// The counters that the lab limits, and the instructions.
void add_figures(const grading::Result& result, report::Attempt& attempt) {
  if (!result.counted.empty()) {
    const grading::CountedCase& counted = result.counted.front();
    attempt.counted_with = warplab::format("{}, on the {}", counted.name, cards::label_with_file(counted.card));
    std::vector<std::string> names = {"warp_instructions"};
    for (const grading::CheckResult& check : result.checks) {
      for (const grading::Measure& measure : check.measures) names.push_back(measure.limit.counter);
    }
    for (const std::string& name : names) {
      if (const auto* counter = device::find_counter(name)) attempt.counts[name] = counter->of(counted.totals.counters);
    }
  }
  if (result.bench && result.bench->estimated && result.bench->time_us > 0) {
    attempt.estimated_with =
        warplab::format("{}, on the {}", result.bench->name, cards::label_with_file(result.bench->card));
    attempt.estimated_us = result.bench->time_us;
  }
}

report::Attempt attempt_of(const grading::Result& result) {
  report::Attempt attempt{.checked_at = std::time(nullptr),
                          .file = valid_utf8(fs::path(result.file).filename().string()),
                          .source_hash = result.source_hash,
                          .score = result.score,
                          .max_score = result.max_score};
  for (const grading::CheckResult& check : result.checks) {
    if (check.status == grading::Status::pass) attempt.passed.push_back(check.id);
    if (check.status == grading::Status::fail) attempt.failed.push_back(check.id);
  }
  // A kernel that skips its work has fine counts.
  const grading::CheckResult* correct = result.find_check(course::kCorrect);
  if (correct && correct->status == grading::Status::pass) add_figures(result, attempt);
  return attempt;
}

}  // namespace

void add_attempt(const ProgressStore& store, const grading::Result& result) {
  const fs::path file = history_file(store, result.lab);
  auto [attempts, damaged, too_new] = read_history(file);
  if (too_new) return;
  if (damaged) write_file(file.string() + ".damaged", read_file(file));

  report::Attempt attempt = attempt_of(result);
  if (!attempts.empty()) {
    const bool again = attempts.back().source_hash == attempt.source_hash;
    attempt.number = attempts.back().number + (again ? 0 : 1);
    if (again) attempts.pop_back();
  }
  attempts.push_back(std::move(attempt));
  if (attempts.size() > kMostAttempts) {
    const bool best_is_oldest = std::all_of(attempts.begin() + 1, attempts.end(),
                                            [best = attempts[0].score](const auto& each) { return each.score < best; });
    attempts.erase(attempts.begin() + (best_is_oldest ? 1 : 0));
  }
  const nlohmann::json json = {{"format", kHistoryFormat}, {"attempts", attempts}};
  write_file(file, json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

std::vector<report::Attempt> attempts_up_to(const ProgressStore& store, const grading::Result& result) {
  try {
    std::vector<report::Attempt> attempts = read_history(history_file(store, result.lab)).attempts;
    if (attempts.empty() || attempts.back().source_hash != result.source_hash) return {};
    return attempts;
  } catch (const Error&) {
    return {};  // Unreadable, which the attempt to add to it has said.
  }
}

}  // namespace warplab::cli::study
