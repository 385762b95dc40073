#include "grader/cli/pages.hpp"

#include <set>

#include "grader/listing/listing.hpp"
#include "grader/report/check.hpp"
#include "grader/report/page_extras.hpp"
#include "grader/report/profile.hpp"

namespace warplab::cli {
namespace {

constexpr const char* kNoMachineCode = "--no-machine-code";

}  // namespace

Option no_machine_code_option() {
  return {kNoMachineCode, "Leave machine code out of the page, which saves about half a second", Takes::nothing};
}

std::string check_page(const grading::Result& result, std::vector<report::Attempt> attempts,
                       const Arguments& arguments) {
  std::set<std::string> launched;
  for (const grading::KernelUse& use : result.kernels) {
    if (use.launches > 0) launched.insert(use.kernel.mangled);
  }
  return report::check_html(
      result, {listing::list(result.image, launched, !arguments.has(kNoMachineCode)), std::move(attempts)});
}

std::string profile_page(const profiling::Profile& profile, const std::vector<report::Metric>& metrics,
                         const Arguments& arguments) {
  std::set<std::string> launched;
  for (const diagnosis::KernelReview& review : profile.reviews) launched.insert(review.kernel->mangled);
  return report::profile_html(profile, metrics,
                              {listing::list(profile.image, launched, !arguments.has(kNoMachineCode))});
}

}  // namespace warplab::cli
