#include "common/format.hpp"
#include "grader/report/check.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/template.hpp"

namespace warplab::report {
namespace {

using grading::CheckResult;
using grading::Status;

std::string failure_details(const grading::Result& result, const CheckResult& check, const Sources& sources) {
  std::string text = check.message + '\n';
  const auto add = [&](const device::SourceLine& where, const std::string& message) {
    text += (where.line > 0 ? sources.place(where) + ": " : "") + message + '\n';
  };
  if (check.id == course::kBuild) text += result.compiler_output;
  if (check.id == course::kCorrect && result.failed_case) {
    add({}, failed_case_sentence(*result.failed_case));
    if (const auto& mismatch = result.failed_case->mismatch) {
      add({}, mismatch->explanation);
      for (const grading::WrongElement& element : mismatch->examples) {
        add({}, warplab::format("{}: expected {}, found {}", element.place, element.expected, element.actual));
      }
    }
  }
  for (const grading::Hazard* hazard : hazards_of(result, check.id))
    add(hazard->finding.where, hazard->finding.message);
  for (const grading::Measure& measure : check.measures) {
    if (!measure.met) add({}, measure.text);
  }
  for (const diagnosis::Diagnosis& found : check.diagnoses) add(found.where, found.message);
  return text;
}

}  // namespace

std::string check_junit(const grading::Result& result) {
  const Sources sources(result.sources, result.file);
  std::string cases;
  int failures = 0, skipped = 0;
  for (const CheckResult& check : result.checks) {
    cases +=
        warplab::format(R"(    <testcase name="{}" classname="{}" file="{}"{}>)"
                        "\n",
                        escaped(check.id), escaped(result.lab), escaped(result.file),
                        sources.in_main_file(check.where) ? warplab::format(R"( line="{}")", check.where.line) : "");
    if (check.status == Status::fail) {
      ++failures;
      cases += warplab::format("      <failure message=\"{}\">{}</failure>\n", escaped(check.message),
                               escaped(failure_details(result, check, sources)));
    } else if (check.status == Status::skipped || !check.withheld.empty()) {
      // Platforms give a passing test its points, so one that earned none must not look like a pass.
      ++skipped;
      cases += warplab::format("      <skipped message=\"{}\"/>\n",
                               escaped(check.withheld.empty() ? check.message : check.withheld));
    }
    cases += warplab::format("      <system-out>{} of {} points</system-out>\n    </testcase>\n", check.points,
                             check.max_points);
  }
  double seconds = 0;
  for (const grading::Timing& timing : result.timings) {
    if (timing.phase == "total") seconds = timing.seconds;
  }
  return warplab::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="warplab" tests="{1}" failures="{2}" errors="0" time="{4:.3f}">
  <testsuite name="{0}" tests="{1}" failures="{2}" errors="0" skipped="{3}" time="{4:.3f}">
    <properties>
      <property name="score" value="{5}"/>
      <property name="max_score" value="{6}"/>
      <property name="backend" value="{7}"/>
      <property name="seed" value="{8}"/>
    </properties>
{9}  </testsuite>
</testsuites>
)",
                         escaped(result.lab), result.checks.size(), failures, skipped, seconds, result.score,
                         result.max_score, escaped(result.backend), result.seed, cases);
}

}  // namespace warplab::report
