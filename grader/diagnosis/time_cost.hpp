#pragma once

#include <optional>
#include <vector>

#include "grader/diagnosis/diagnosis.hpp"
#include "grader/diagnosis/traffic.hpp"

/// Rough prices for findings, good enough to put them in order. docs/formats.md gives the rule. Each is empty if the
/// launches have no estimates.
namespace warplab::diagnosis {

/// A share of the time that could be saved at all.
std::optional<double> time_of_share(const Traffic& traffic, double share);

/// A share of one line's part of that time.
std::optional<double> time_of_line(const Traffic& traffic, const device::SourceLine& where, double share);

/// Of a finding of review(), whose waste is in sectors or wavefronts.
std::optional<double> time_of_waste(const Traffic& traffic, const Diagnosis& found);

/// Of a finding of review_fill() for one launch, whose waste is a share of the card.
std::optional<double> time_of_empty_slots(const record::LaunchRecord& launch, double empty);

/// The largest share of its peak that any unit reaches.
double busiest_share(const device::Estimate& estimate);

/// The dearest first. Those without a time keep their order.
void order_by_time(std::vector<Diagnosis>& diagnoses);

}  // namespace warplab::diagnosis
