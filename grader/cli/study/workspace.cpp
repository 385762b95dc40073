#include "grader/cli/study/workspace.hpp"

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/study/history.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {
namespace {

fs::path progress_folder(const course::Catalog& catalog) {
  const std::optional<fs::path>& own = catalog.own_folder();
  return own ? fs::weakly_canonical(*own).parent_path() / ".warplab" : cache_directory() / "study";
}

}  // namespace

Workspace::Workspace(const Arguments& arguments)
    : catalog_(catalog_for(arguments)),
      progress_(progress_folder(catalog_)),
      labs_option_(arguments.has("--labs") ? " --labs " + shell_quoted(arguments.text("--labs")) : "") {}

bool Workspace::finished(const course::Lab& lab) const {
  return progress_.load(lab.name).best.value_or(-1) >= lab.max_score();
}

std::optional<course::Lab> Workspace::next_lab() const {
  for (course::Lab& lab : catalog_.labs()) {
    if (!finished(lab)) return std::move(lab);
  }
  return std::nullopt;
}

course::Lab Workspace::chosen_lab(const Arguments& arguments) const {
  if (arguments.has("LAB")) return catalog_.find(arguments.text("LAB"));
  const std::vector<course::Lab> labs = catalog_.labs();
  if (labs.empty()) throw Error("There are no labs here. `warplab init mylabs` makes a folder of them.");
  for (const course::Lab& lab : labs) {
    if (is_within(fs::current_path(), catalog_.working_file(lab).parent_path())) return lab;
  }
  return next_lab().value_or(labs.back());
}

fs::path Workspace::own_file(const course::Lab& lab) const {
  if (!lab.bundled) return lab.source();
  if (const std::optional<fs::path>& own = catalog_.own_folder()) return *own / lab.name / lab.source().filename();
  throw Error("There is no labs folder here. Go to yours, or make one with `" + typed("init mylabs") + "`.");
}

std::optional<fs::path> Workspace::handout(const course::Lab& lab) const {
  if (const std::optional<fs::path>& own = catalog_.own_folder()) {
    const fs::path copy = own->parent_path() / "handouts" / lab.handout().filename();
    if (fs::exists(copy)) return copy;
  }
  if (fs::exists(lab.handout())) return lab.handout();
  return std::nullopt;
}

void Workspace::record(const course::Lab& lab, const fs::path& file, const grading::Result& result) const {
  const fs::path solutions = progress_.folder().parent_path() / "solutions";
  if (is_within(file, solutions) || is_within(file, lab.course() / "solutions")) return;
  // By its folder, so that a file which links to somewhere else still counts.
  const bool own = has_own_labs() && is_within(fs::absolute(file).parent_path(), own_file(lab).parent_path());
  remember(lab, [&](Standing& standing) {
    standing.last = summarise(file, result);
    if (own) standing.best = std::max(standing.best.value_or(0), result.score);
    add_attempt(progress_, result);
  });
}

void Workspace::remember(const course::Lab& lab, const std::function<void(Standing&)>& change) const {
  try {
    progress_.update(lab.name, change);
  } catch (const std::runtime_error& error) {
    const report::Terminal terminal = report::Terminal::of(2);
    terminal.print(terminal.wrap("warplab: your progress was not saved. " + printable(error.what())));
  }
}

std::string Workspace::command(const std::string& words) const { return typed(words + labs_option_); }

LastCheck summarise(const fs::path& file, const grading::Result& result) {
  LastCheck run{.file = fs::absolute(file).lexically_normal().string(),
                .source_hash = result.source_hash,
                .lab_hash = result.lab_hash,
                .score = result.score};
  for (const grading::CheckResult& check : result.checks) {
    run.checks.push_back({check.id, grading::name_of(check.status), check.message});
    for (const grading::Measure& measure : check.measures) run.figures.emplace(measure.limit.counter, measure.value);
  }
  return run;
}

std::optional<std::string> original_stub(const course::Lab& lab) {
  const bool may_be_edited = lab.stub() == lab.source() && (!lab.bundled || layout::in_checkout());
  return may_be_edited ? std::nullopt : std::optional(read_file(lab.stub()));
}

std::string shown(const fs::path& path) {
  return printable(shell_quoted(from_here(fs::absolute(path).lexically_normal()).string()));
}

std::string typed(const std::string& words) { return layout::command_name() + " " + printable(words); }

}  // namespace warplab::cli::study
