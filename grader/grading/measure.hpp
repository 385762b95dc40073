#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/course/case.hpp"
#include "grader/course/quantity.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// A call with its case's figures, and nothing added up yet.
CountedCase counted_case(const course::Case& task, const record::Run& call);

std::vector<std::string> inputs_of(const course::Case& task);

/// Adds up the launches of a call into its `totals` and `fill`. `inputs` names the lab's inputs.
void add_up(CountedCase& call, const std::vector<std::string>& inputs);

// The call must have made a launch.
const record::LaunchRecord& most_registers(const CountedCase& call);
const record::LaunchRecord& least_occupancy(const CountedCase& call);

/// The value of any quantity but speed.
double value_of(const CountedCase& call, const std::string& name);

/// The largest count that meets a limit with a `max`.
uint64_t most_allowed(const Measure& measure);

/// The value of a limit's `per`. Where a submission's counts make it negative or infinite, it is 0.
double base_of(const CountedCase& call, const std::string& per);

/// The counter of global or shared accesses that does the most to make `per` large, if there is one.
const device::CounterInfo* traffic_in(const CountedCase& call, const std::string& per);

/// A limit on the case where it fares worst. It must apply to at least one.
Measure measure(const course::Limit& limit, const std::vector<CountedCase>& calls);

/// What follows a figure of speed: "of a copy's speed". If the largest in the sentence is over 1, none is a share.
std::string speed_unit(const BenchCase& call, double largest);

/// A limit on speed. The call must have a time.
Measure measure(const course::Limit& limit, const BenchCase& call);

/// If the kernels loaded or wrote fewer sectors than the job needs, a sentence that says so.
std::optional<std::string> shortfall(const CountedCase& call);

}  // namespace warplab::grading
