#pragma once

#include "grader/diagnosis/traffic.hpp"
#include "grader/grading/result.hpp"
#include "grader/report/series.hpp"
#include "grader/report/template.hpp"

/// The pictures of the HTML reports, each a <figure>. Hatching and captions carry whatever colour does.
namespace warplab::report {

/// The sample request's lanes against sectors and lines, or against banks for shared memory.
Html request_figure(const device::Site& site);
Html waves_figure(const record::LaunchRecord& launch, const cards::Card& card);
Html traffic_figure(const diagnosis::Flows& flows);
Html wrong_figure(const grading::Mismatch& mismatch);
Html series_figure(const Series& series);

}  // namespace warplab::report
