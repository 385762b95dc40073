#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/course/quantity.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Adds up the launches of a call into its `totals` and `fill`. `inputs` names the lab's inputs.
void add_up(CountedCase& call, const std::vector<std::string>& inputs);

// The call must have made a launch.
const record::LaunchRecord& most_registers(const CountedCase& call);
const record::LaunchRecord& least_occupancy(const CountedCase& call);

/// The value of any quantity but speed.
double value_of(const CountedCase& call, const std::string& name);

/// A limit on the case where it fares worst. There must be at least one.
Measure measure(const course::Limit& limit, const std::vector<CountedCase>& calls);

/// A limit on speed. The call must have a time.
Measure measure(const course::Limit& limit, const BenchCase& call);

/// If the kernels loaded or wrote fewer sectors than the job needs, a sentence that says so.
std::optional<std::string> shortfall(const CountedCase& call);

}  // namespace warplab::grading
