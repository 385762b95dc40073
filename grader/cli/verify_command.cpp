#include "grader/cli/verify_command.hpp"

#include <algorithm>
#include <future>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/cores.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/verify_runs.hpp"
#include "grader/course/scaffold.hpp"
#include "grader/grading/grade.hpp"
#include "grader/grading/questions.hpp"
#include "grader/grading/verify.hpp"
#include "grader/report/progress.hpp"

namespace warplab::cli {
namespace {

using grading::Specimen;
using report::Tone;

/// Each job holds a lab's buffers, and nvcc.
constexpr unsigned kMostJobs = 8;

/// What is learnt of a lab without its files.
struct Survey {
  bool too_loose = false;
  std::string answers;
};

/// A lab's part of the work.
struct Verification {
  const course::Lab& lab;
  std::vector<Specimen> specimens;
  std::future<Survey> survey;
  std::vector<std::future<Outcome>> outcomes;
};

std::string describe(const Specimen& specimen, const Outcome& outcome, const report::Terminal& terminal) {
  const std::string mark = outcome.problems.empty() ? terminal.paint(Tone::good, "✓") : terminal.paint(Tone::bad, "✗");
  std::string text = warplab::format(
      "  {} {:>3}  {}{}{}\n", mark, outcome.score ? std::to_string(*outcome.score) : "-", specimen.name,
      outcome.seeds > 1 ? terminal.paint(Tone::faint, warplab::format("  ({} seeds)", outcome.seeds)) : "",
      outcome.gpu_runs == 0 ? "" : terminal.paint(Tone::faint, "  (and " + counted(outcome.gpu_runs, "GPU run") + ")"));
  for (const std::string& problem : outcome.problems) text += terminal.wrap(printable(problem), 9);
  for (const std::string& remark : outcome.remarks) text += terminal.wrap(remark, 9);
  return text;
}

std::string describe_margins(const Outcome& solution, const report::Terminal& terminal) {
  const grading::Spread& spread = solution.spread;
  std::string text = spread.margins().empty() ? "" : "\n  The solution's margin on each limit:\n";
  std::string last;
  for (const grading::Spread::Margin& margin : spread.margins()) {
    if (margin.check != last) text += "    " + (last = margin.check) + "\n";
    text += terminal.wrap(warplab::format("    {:>+7.1f}%  ", 100 * margin.worst.margin), margin.worst.text, 14);
  }
  if (spread.tolerance().share == 0) return text;
  return text + terminal.wrap("  ",
                              warplab::format("The solution's largest error is {:.1f}% of the tolerance on `{}`.",
                                              100 * spread.tolerance().share, spread.tolerance().buffer),
                              2);
}

std::string describe_answers(const course::Lab& lab, backend::Backend& machine, const Arguments& arguments) {
  std::string text;
  for (const course::Check& check : lab.checks) {
    if (!check.question) continue;
    const grading::Truth truth = grading::true_answer(lab, *check.question, course::CaseMaker(lab), machine.emulator(),
                                                      cards::chosen_card(arguments.text("--device")));
    text += warplab::format("  The answer to {} is {}.\n", check.id, truth.text);
  }
  return text;
}

/// What would not stop a lab from working, but that its author should know.
std::vector<std::string> advice(const course::Lab& lab, const std::vector<Outcome>& outcomes) {
  std::set<std::string> failed;
  for (const Outcome& outcome : outcomes) failed.insert(outcome.failed.begin(), outcome.failed.end());
  std::vector<std::string> lines;
  for (const course::Check& check : lab.checks) {
    if (std::count(course::kCommonChecks.begin(), course::kCommonChecks.end(), check.id) > 0) continue;
    if (!failed.contains(check.id))
      lines.push_back("No attempt fails " + check.id + ", so nothing shows that it can fail.");
    if (check.hints.empty()) lines.push_back(check.id + " has no hints.");
  }
  if (course::has_template_handout(lab)) lines.emplace_back("The handout is still the one that `lab new` wrote.");
  if (read_file(lab.stub()) != read_file_if_present(lab.source())) {
    lines.push_back(
        warplab::format("The stub is .stub, which {} no longer matches. If that is the new stub, copy it there.",
                        lab.source().filename().string()));
  }
  return lines;
}

std::vector<Specimen> chosen_specimens(const course::Lab& lab, const Arguments& arguments) {
  if (!arguments.has("FILE")) return grading::specimens_of(lab);
  std::vector<Specimen> specimens;
  for (const std::string& file : arguments.all("FILE")) {
    specimens.push_back(grading::read_attempt(lab, file, printable_line(file)));
  }
  return specimens;
}

void add_jobs(std::vector<Verification>& all, uint64_t gpu_repeats, const Arguments& arguments, VerifyJobs& jobs) {
  // A lab's survey is awaited before its files, so that a fault in cases.cpp is reported once.
  for (Verification& work : all) {
    work.survey = jobs.add([&](Backends& backends) {
      grading::make_on_many_seeds(work.lab);
      return Survey{grading::accepts_all_zeros(work.lab), describe_answers(work.lab, backends.emulator, arguments)};
    });
  }
  const grading::GradeOptions options{.device = arguments.text("--device"),
                                      .seed = arguments.number("--seed"),
                                      .require_counters = arguments.text("--backend") == "gpu"};
  const Repeats repeats{arguments.number("--seeds"), gpu_repeats};
  for (Verification& work : all) {
    for (const Specimen& specimen : work.specimens) {
      work.outcomes.push_back(jobs.add([&work, &specimen, options, repeats](Backends& backends) {
        return try_specimen(work.lab, specimen, options, repeats, backends);
      }));
    }
  }
}

std::vector<Outcome> await_outcomes(Verification& work) {
  report::Progress progress("Verifying " + work.lab.name);
  std::vector<Outcome> outcomes;
  for (std::future<Outcome>& outcome : work.outcomes) {
    outcomes.push_back(outcome.get());
    progress.set_count(outcomes.size(), work.outcomes.size());
  }
  return outcomes;
}

/// Prints what became of a lab's files, and returns whether all is well.
bool report_on(Verification& work, const Arguments& arguments) {
  const course::Lab& lab = work.lab;
  const std::vector<Specimen>& specimens = work.specimens;
  const auto [too_loose, answers] = work.survey.get();
  const std::vector<Outcome> outcomes = await_outcomes(work);

  const report::Terminal terminal = report::Terminal::of(1);
  std::string text = terminal.paint(Tone::strong, lab.name) + "\n", margins;
  for (size_t i = 0; i < specimens.size(); ++i) {
    text += describe(specimens[i], outcomes[i], terminal);
    if (specimens[i].role == Specimen::Role::solution) margins = describe_margins(outcomes[i], terminal);
  }
  if (too_loose) {
    text +=
        terminal.wrap("  " + terminal.paint(Tone::bad, "✗") + " ",
                      "Outputs of all zeros would be taken for right. Tighten the tolerance, or use larger inputs.", 4);
  }
  text += margins + answers;
  for (size_t i = 0; i < specimens.size(); ++i) {
    if (outcomes[i].score != lab.max_score()) continue;
    for (const std::string& line : outcomes[i].spread.too_thin()) {
      text += terminal.wrap("  " + terminal.paint(Tone::warning, "Warning:") + " ",
                            warplab::format("For {}: {}", specimens[i].name, line), 4);
    }
  }
  if (!arguments.has("FILE")) {
    for (const std::string& line : advice(lab, outcomes)) text += terminal.wrap("  Note: ", line, 8);
  }
  terminal.print(text + "\n");
  return !too_loose &&
         std::all_of(outcomes.begin(), outcomes.end(), [](const Outcome& o) { return o.problems.empty(); });
}

int verify(const Arguments& arguments) {
  const course::Catalog catalog = catalog_for(arguments);
  const std::vector<course::Lab> labs =
      arguments.has("LAB") ? std::vector{catalog.find(arguments.text("LAB"))} : catalog.labs();
  // All are read first, so that a slip in the last lab does not come to light after minutes of work.
  std::vector<Verification> all;
  all.reserve(labs.size());
  for (const course::Lab& lab : labs) all.push_back({lab, chosen_specimens(lab, arguments)});
  backend::Backend machine(backend::parse_backend(arguments.text("--backend")));
  const backend::BackendChoice& choice = machine.choice();

  VerifyJobs jobs;
  add_jobs(all, choice.gpu ? *arguments.number("--repeat") : 0, arguments, jobs);
  jobs.start(arguments.number("--jobs").value_or(std::min(usable_cores(), kMostJobs)), machine);
  std::vector<std::string> unsound;
  for (Verification& work : all) {
    if (!report_on(work, arguments)) unsound.push_back(work.lab.name);
  }
  const report::Terminal terminal = report::Terminal::of(1);
  if (!choice.reason.empty()) terminal.print(terminal.wrap("The GPU's counters were skipped: " + choice.reason));
  terminal.print(terminal.wrap(unsound.empty()
                                   ? warplab::format("Verified {} on the emulator{}.", counted(labs.size(), "lab"),
                                                     choice.gpu ? " and on " + choice.gpu->name : "")
                                   : "Not verified: " + listed(unsound) + "."));
  return unsound.empty() ? kSuccess : kFailure;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Prove that a lab's stub fails, its solution passes and each attempt gets its score",
      .options = {{"LAB", "By default, every lab of the course", Takes::lab},
                  {.name = "FILE",
                   .help = "Verify only these files, each of which states its score",
                   .takes = Takes::file,
                   .repeats = true},
                  backend_option(),
                  device_option(),
                  {.name = "--repeat", .help = "Runs of each file on the GPU", .takes = Takes::count, .fallback = "1"},
                  {"--seed", "Seeds the inputs", Takes::number},
                  {"--seeds", "Seeds to try for each file; by default 3 for the solution and 1 for the rest",
                   Takes::count},
                  {"--jobs", "Files to try at a time; by default one for each core, up to 8", Takes::number},
                  labs_option()},
      .run = verify,
      .footer = "Exits 0 if every file got the grade that it should, 1 if not, and 2 if the lab cannot be read.",
  };
}

}  // namespace warplab::cli
