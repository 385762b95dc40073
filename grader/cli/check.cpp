#include "grader/cli/check.hpp"

#include "common/files.hpp"
#include "common/text.hpp"
#include "grader/grading/grade.hpp"
#include "grader/report/progress.hpp"

namespace warplab::cli {

course::Catalog catalog_for(const Arguments& arguments) { return course::Catalog(arguments.text("--labs")); }

fs::path from_here(const fs::path& path) {
  std::error_code deleted;
  const fs::path relative = path.lexically_relative(fs::current_path(deleted));
  return relative.empty() || relative.string().starts_with("../../..") ? path : relative;
}

fs::path chosen_file(const course::Catalog& catalog, const course::Lab& lab, const Arguments& arguments) {
  return arguments.has("FILE") ? fs::path(arguments.text("FILE")) : from_here(catalog.working_file(lab));
}

grading::Words words_for(const course::Lab& lab, const fs::path& file, const Arguments& arguments) {
  // A class's feedback is read on another machine, where the instructor's paths mean nothing.
  const bool feedback = environment_value("WARPLAB_FEEDBACK").has_value();
  const auto option = [&](const std::string& name) {
    const bool needed = arguments.has(name) && !(feedback && contains(arguments.text(name), "/"));
    return needed ? " " + name + " " + shell_quoted(arguments.text(name)) : "";
  };
  const std::string name = shell_quoted(arguments.has("LAB") && !feedback ? arguments.text("LAB") : lab.name);
  std::error_code missing;
  const bool usual = !feedback && fs::equivalent(file, catalog_for(arguments).working_file(lab), missing);
  const std::string path =
      usual ? "" : " " + shell_quoted((file.string().starts_with('-') ? "./" : "") + file.string());
  return {name + option("--labs"), name + path + option("--labs") + option("--device") + option("--seed")};
}

grading::Result check_file(const course::Lab& lab, const fs::path& file, const Arguments& arguments) {
  const toolchain::Source source = toolchain::read_source(file);
  const backend::BackendRequest request = backend::parse_backend(arguments.text("--backend"));
  backend::Backend backend(request);

  report::Progress progress("Checking " + lab.name);
  grading::GradeOptions options{.device = arguments.text("--device"),
                                .seed = arguments.number("--seed").value_or(grading::kStudySeed),
                                .require_confinement = arguments.has("--require-confinement"),
                                .require_counters = request == backend::BackendRequest::gpu,
                                .on_progress = [&](const std::string& label) { progress.set_label(label); }};
  if (arguments.has("--case")) options.only = course::one_case(lab, arguments.text("--case"));
  grading::Result result = grading::grade(lab, source, backend, options);
  result.words = words_for(lab, file, arguments);
  return result;
}

}  // namespace warplab::cli
