#pragma once

#include <string>

#include "grader/diagnosis/traffic.hpp"
#include "grader/grading/result.hpp"
#include "grader/report/series.hpp"
#include "grader/report/terminal.hpp"

/// Pictures in a few lines of characters, indented by four. None depends on colour.
namespace warplab::report {

/// The sample request's lanes against sectors, or against banks for shared memory.
std::string request_picture(const device::Site& site, const Terminal& terminal);
std::string waves_picture(const record::LaunchRecord& launch, const cards::Card& card, const Terminal& terminal);
std::string traffic_picture(const diagnosis::Flows& flows, const Terminal& terminal);
std::string wrong_picture(const grading::WrongMap& map, const Terminal& terminal);
std::string series_picture(const Series& series, const Terminal& terminal);

/// One line with no end: "DRAM   ████████░░  82% of its peak".
std::string share_picture(std::string_view unit, double share, const Terminal& terminal);

/// With fewer cells, a map adds nothing to the list of wrong elements.
inline constexpr size_t kFewestCells = 4;

/// "4.2 MB", "4.2 MB to 33.6 MB" or "33.6 MB, measured".
std::string l2_amount(const diagnosis::Flow& flow);
/// "A cell is 2 rows by 4 columns."
std::string cell_meaning(const grading::WrongMap& map);

}  // namespace warplab::report
