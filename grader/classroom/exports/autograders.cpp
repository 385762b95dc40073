#include "grader/classroom/exports/autograders.hpp"

#include <array>
#include <cctype>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::classroom {
namespace {

using nlohmann::json;

/// Leaves room for JSON's escapes within PrairieLearn's 1 MB and Autolab's 1000 KiB.
std::string report_of(const Autograded& result) { return shortened(printable(result.report), 200'000); }

int score_of(const Autograded& result) { return result.entry.verdict ? result.entry.verdict->score : 0; }

/// With nothing to grade, each of the lab's checks is still listed, so that the maximum is right.
std::vector<Verdict::Check> checks_of(const Autograded& result) {
  if (result.entry.verdict) return result.entry.verdict->checks;
  std::vector<Verdict::Check> checks;
  checks.reserve(result.lab.checks.size());
  for (const course::Check& check : result.lab.checks) {
    checks.push_back({.id = check.id, .status = "skipped", .max_points = check.points, .message = "nothing to grade"});
  }
  return checks;
}

std::string with_line(const Verdict::Check& check) {
  return check.line > 0 ? warplab::format("{} (line {})", check.message, check.line) : check.message;
}

std::string dumped(const json& document, int indent = 2) {
  return document.dump(indent, ' ', false, json::error_handler_t::replace) + '\n';
}

std::string command_data(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

std::string markdown_text(std::string_view text) {
  std::string result;
  for (const char c : printable_line(text)) {
    if (contains("\\`*_[]<>|&~#$!:@", {&c, 1})) result += '\\';
    result += c;
  }
  return result;
}

std::string now_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
  return text.data();
}

}  // namespace

std::string gradescope_results(const Autograded& result) {
  // The default format would render a student's text as HTML.
  json document{{"output", report_of(result)},
                {"output_format", "text"},
                {"visibility", "visible"},
                {"execution_time", std::lround(result.seconds)}};
  if (result.entry.our_fault) return dumped(document);
  document["score"] = score_of(result);
  for (const Verdict::Check& check : checks_of(result)) {
    document["tests"].push_back({{"name", check.id},
                                 {"score", check.points},
                                 {"max_score", check.max_points},
                                 {"status", check.earned() ? "passed" : "failed"},
                                 {"output", with_line(check)},
                                 {"output_format", "text"},
                                 {"visibility", "visible"}});
  }
  return dumped(document);
}

std::string prairielearn_results(const Autograded& result) {
  // `message` may be shown as markup, so a student's text goes only into `output`.
  json document{{"gradable", result.entry.verdict.has_value()}, {"output", report_of(result)}};
  if (!result.entry.verdict) {
    document["message"] = "This submission was not graded, and does not count as an attempt.";
    return dumped(document);
  }
  const int most = result.lab.max_score();
  document["score"] = most == 0 ? 0.0 : static_cast<double>(score_of(result)) / most;
  document["message"] = warplab::format("{} of {} points", score_of(result), most);
  for (const Verdict::Check& check : checks_of(result)) {
    document["tests"].push_back({{"name", check.id},
                                 {"points", check.points},
                                 {"max_points", check.max_points},
                                 {"message", check.status},
                                 {"output", with_line(check)}});
  }
  return dumped(document);
}

std::string autolab_output(const Autograded& result) {
  const std::string report = report_of(result) + '\n';
  if (result.entry.our_fault) return report + "No score was given.\n";  // The bundle's Makefile writes the last line.
  json scores = json::object();
  for (const Verdict::Check& check : checks_of(result)) {
    if (check.max_points > 0) scores[check.id] = check.points;
  }
  return report + dumped({{"scores", scores}}, -1);
}

std::string github_log(const Autograded& result, const std::string& token) {
  // The report quotes the student's program, which could print workflow commands.
  std::string log = warplab::format("::stop-commands::{0}\n{1}\n::{0}::\n", token, report_of(result));
  if (!result.entry.verdict) {
    return log + warplab::format("::error title={}::{}\n", command_property(result.lab.name),
                                 command_data(report_of(result)));
  }
  for (const Verdict::Check& check : result.entry.verdict->checks) {
    if (check.status != "fail") continue;
    log += warplab::format("::error file={},line={},title={}::{}\n", command_property(result.entry.path),
                           std::max(check.line, 1),
                           command_property(warplab::format("{} {}/{}", check.id, check.points, check.max_points)),
                           command_data(check.message));
  }
  return log;
}

std::string github_summary(const Autograded& result) {
  const std::string name = markdown_text(result.lab.name);
  if (!result.entry.verdict) return warplab::format("## {}: not graded\n\n{}\n\n", name, markdown_text(result.report));
  std::string summary = warplab::format("## {}: {} of {}\n\n| Check | Result | Points | Finding |\n|---|---|--:|---|\n",
                                        name, score_of(result), result.lab.max_score());
  for (const Verdict::Check& check : checks_of(result)) {
    summary += warplab::format("| {} | {} | {}/{} | {} |\n", markdown_text(check.id), check.status, check.points,
                               check.max_points, markdown_text(with_line(check)));
  }
  return summary + '\n';
}

std::string classroom50_result(const Autograded& result) {
  const auto variable = [](const char* name) { return environment_value(name).value_or(""); };
  json document{{"schema", "classroom50/result/v1"},
                {"classroom", variable("CLASSROOM")},
                {"assignment", variable("ASSIGNMENT")},
                {"submission", variable("SUBMISSION_TAG")},
                {"commit", variable("COMMIT_URL")},
                {"release", variable("RELEASE_URL")},
                {"review", environment_value("REVIEW_URL").value_or(variable("COMMIT_URL"))},
                {"datetime", now_in_utc()},
                {"score", score_of(result)},
                {"max-score", result.lab.max_score()}};
  for (const Verdict::Check& check : checks_of(result)) {
    document["tests"].push_back({{"test-name", check.id},
                                 {"passed", check.earned()},
                                 {"score", check.points},
                                 {"max-score", check.max_points}});
  }
  return dumped(document);
}

}  // namespace warplab::classroom
