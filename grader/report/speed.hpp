#pragma once

#include <string>

#include "grader/comparison/comparison.hpp"
#include "grader/grading/bench.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/terminal.hpp"

/// The renderings of `bench` and `compare`.
namespace warplab::report {

std::string bench_text(const grading::BenchResult& result, const Terminal& terminal);
std::string bench_json(const grading::BenchResult& result);

// These two are for `check` as well.
/// How long the call takes, and how that is known. It must have a time.
std::string bench_sentence(const grading::BenchCase& call);
/// The units' shares and the findings, or else the line with the most time.
std::string bench_details(const grading::BenchCase& call, const Sources& sources, const Terminal& terminal);

std::string comparison_text(const comparison::Comparison& compared, const Terminal& terminal);
std::string comparison_json(const comparison::Comparison& compared);
std::string comparison_html(const comparison::Comparison& compared);

}  // namespace warplab::report
