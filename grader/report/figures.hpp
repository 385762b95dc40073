#pragma once

#include <string>

#include "grader/diagnosis/traffic.hpp"
#include "grader/grading/result.hpp"
#include "grader/report/series.hpp"

/// The pictures of the HTML reports, each a <figure>. Hatching and captions carry whatever colour does.
namespace warplab::report {

/// The sample request's lanes against sectors and lines, or against banks for shared memory.
std::string request_figure(const device::Site& site);
std::string waves_figure(const runtime::LaunchRecord& launch, const runtime::Card& card);
std::string traffic_figure(const diagnosis::Flows& flows);
std::string wrong_figure(const grading::Mismatch& mismatch);
std::string series_figure(const Series& series);

}  // namespace warplab::report
