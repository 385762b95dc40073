#pragma once

#include <nlohmann/json.hpp>

#include "grader/diagnosis/traffic.hpp"
#include "grader/grading/result.hpp"
#include "grader/report/sources.hpp"

/// What the JSON formats have in common. docs/formats.md describes them.
namespace warplab::report {

using Json = nlohmann::ordered_json;

inline constexpr int kJsonFormat = 1;

/// ASCII only, so that printing the file cannot steer a terminal either.
std::string dump(const Json& json, int indent);

Json or_null(const std::string& text);
/// Adds `file` and `line`.
Json placed(Json json, const device::SourceLine& where, const Sources& sources);
/// An object with just those two, or null if the line is unknown.
Json other_place(const device::SourceLine& where, const Sources& sources);
Json dimensions_json(const device::Dim3& dimensions);
Json kernel_json(const record::KernelInfo& kernel, uint64_t launches, const Sources& sources);
/// The accesses of each source line.
Json lines_json(const diagnosis::Traffic& traffic, const Sources& sources);
double to_the_nanosecond(double time_us);

Json diagnosis_json(std::string_view pattern, std::string_view title, const std::string& message,
                    const device::SourceLine& where, const Sources& sources);
Json diagnosis_list(const std::vector<diagnosis::Diagnosis>& diagnoses, const Sources& sources);
Json counters_json(const device::Counters& counters);
Json estimate_json(const device::Estimate& estimate);
Json bench_case_json(const grading::BenchCase& call, const Sources& sources);

}  // namespace warplab::report
