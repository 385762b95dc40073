#include "grader/cli/check.hpp"

#include "grader/grading/grade.hpp"
#include "grader/report/progress.hpp"

namespace warplab::cli {

course::Catalog catalog_for(const Arguments& arguments) { return course::Catalog(arguments.text("--labs")); }

fs::path from_here(const fs::path& path) {
  std::error_code deleted;
  const fs::path relative = path.lexically_relative(fs::current_path(deleted));
  return relative.empty() || relative.string().starts_with("../../..") ? path : relative;
}

grading::Result check_file(const course::Lab& lab, const fs::path& file, const Arguments& arguments) {
  const toolchain::Source source = toolchain::read_source(file);
  const backend::BackendRequest request = backend::parse_backend(arguments.text("--backend"));
  backend::Backend backend(request);

  report::Progress progress("Checking " + lab.name);
  const grading::GradeOptions options{.device = arguments.text("--device"),
                                      .seed = arguments.number("--seed"),
                                      .require_confinement = arguments.has("--require-confinement"),
                                      .require_counters = request == backend::BackendRequest::gpu,
                                      .on_progress = [&](const std::string& label) { progress.set_label(label); }};
  return grading::grade(lab, source, backend, options);
}

}  // namespace warplab::cli
