#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/cards/card.hpp"
#include "grader/device/launch_report.hpp"

/// How figures and kinds are spelt, in every rendering alike.
namespace warplab::report {

/// "4.0", or a dash when there is nothing to divide by.
std::string per(double amount, double count);
/// "87%". Only the whole is "100%", and only nothing is "0%".
std::string percent(double share);
/// "512 B", "4.2 MB".
std::string byte_size(double bytes);
/// Three figures of a time: "2.51 µs", "55.0 µs", "1.21 ms", "14.7 s".
std::string duration(double microseconds);
/// "2,980 GB/s".
std::string bandwidth(double bytes_a_second);
/// "the h100", or "the t4 (from a data sheet, unchecked)": the card that an estimate is for.
std::string card_of_estimate(const cards::Card& card);
/// With a sign if negative: "-4,096".
std::string signed_grouped(int64_t number);
/// "1,024" if whole, else "1,024.03".
std::string figure(double value);
/// "256", "32×8".
std::string shape(const device::Dim3& dimensions);
/// Ascending numbers as runs: {"3-5", "7"}.
std::vector<std::string> runs_of(const std::vector<int>& numbers);
/// "5", "0-7", "0,16", or the first lane and a plus where that would take more than `width` columns.
std::string lane_list(uint32_t lanes, size_t width);

std::string_view name_of(device::Space space);
std::string_view name_of(device::AccessKind kind);
/// As in JSON: "out-of-bounds".
std::string_view name_of(device::Hazard kind);
std::string_view name_of(device::Outcome outcome);
/// "out-of-bounds" as "Out of bounds".
std::string as_title(std::string_view id);

/// "load, 4 B".
std::string access_name(const device::Site& site);
/// The fewest 128-byte lines that could carry a global site's bytes, judging by its average request.
double ideal_lines(const device::Site& site);

}  // namespace warplab::report
