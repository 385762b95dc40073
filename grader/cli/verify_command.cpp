#include "grader/cli/verify_command.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/cores.hpp"
#include "grader/cli/options.hpp"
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
constexpr uint64_t kSeedsOfSolution = 3;

/// What became of one specimen.
struct Outcome {
  std::optional<int> score;
  std::vector<std::string> failed;  ///< The checks.
  grading::Spread spread;
  uint64_t seeds = 0;
  uint64_t gpu_runs = 0;
  std::vector<std::string> problems, remarks;
};

void add_once(std::vector<std::string>& lines, const std::string& line) {
  if (std::find(lines.begin(), lines.end(), line) == lines.end()) lines.push_back(line);
}

void try_once(const course::Lab& lab, const Specimen& specimen, backend::Backend& backend,
              const grading::GradeOptions& options, Outcome& outcome) {
  const std::string place = backend.choice().gpu ? "On the GPU: " : "";
  grading::Result result;
  try {
    result = grading::grade(lab, specimen.source, backend, options);
  } catch (const Error& error) {
    add_once(outcome.problems, place + error.what());
    return;
  }
  const std::vector<std::string> departures = grading::departures(specimen, result);
  const bool first_to_fail = outcome.problems.empty() && outcome.score && !departures.empty();
  if (first_to_fail && !backend.choice().gpu)
    add_once(outcome.problems, warplab::format("Its grade depends on the seed. With --seed {}:", result.seed));
  for (const std::string& departure : departures) add_once(outcome.problems, place + departure);
  for (const grading::CheckResult& check : result.checks) {
    if (check.status != grading::Status::fail) continue;
    add_once(outcome.failed, check.id);
    if (!departures.empty()) add_once(outcome.problems, check.id + ": " + check.message);
  }
  for (const grading::Difference& d : result.differences) {
    add_once(outcome.remarks, warplab::format("With {}, {} is {} on the GPU and {} on the emulator.", d.case_name,
                                              d.counter, grouped(d.gpu), grouped(d.emulator)));
  }
  outcome.gpu_runs += result.gpu.empty() ? 0 : 1;
  if (!outcome.score) outcome.score = result.score;
  outcome.spread.add(result);
}

/// By default the solution alone is worth the time of several.
void try_seeds(const course::Lab& lab, const Specimen& specimen, backend::Backend& emulator,
               grading::GradeOptions options, std::optional<uint64_t> seeds, Outcome& outcome) {
  const uint64_t wanted = seeds.value_or(specimen.role == Specimen::Role::solution ? kSeedsOfSolution : 1);
  for (; outcome.seeds < wanted && outcome.problems.empty(); ++outcome.seeds) {
    try_once(lab, specimen, emulator, options, outcome);
    options.seed = options.seed.value_or(0) + 1;
  }
}

/// On the emulator, several at a time; then on the GPU, if there is one, in turn.
std::vector<Outcome> try_all(const course::Lab& lab, const std::vector<Specimen>& specimens, backend::Backend& machine,
                             const Arguments& arguments) {
  const uint64_t repeats = machine.choice().gpu ? *arguments.number("--repeat") : 0;
  const uint64_t total = specimens.size() * (1 + repeats);
  grading::GradeOptions options{.device = arguments.text("--device"),
                                .seed = arguments.number("--seed"),
                                .require_counters = arguments.text("--backend") == "gpu"};
  report::Progress progress("Verifying " + lab.name);
  std::vector<Outcome> outcomes(specimens.size());
  std::atomic<size_t> next = 0, done = 0;
  const auto work = [&] {
    backend::Backend emulator(backend::BackendRequest::emulator);
    for (size_t i = next++; i < specimens.size(); i = next++) {
      try_seeds(lab, specimens[i], emulator, options, arguments.number("--seeds"), outcomes[i]);
      progress.set_count(++done, total);
    }
  };
  const uint64_t jobs = arguments.number("--jobs").value_or(std::min(usable_cores(), kMostJobs));
  std::vector<std::future<void>> running(std::clamp<uint64_t>(jobs, 1, specimens.size()));
  for (std::future<void>& job : running) job = std::async(std::launch::async, work);
  for (std::future<void>& job : running) job.get();

  for (uint64_t run = 0; run < repeats; ++run) {
    options.seed = arguments.number("--seed").value_or(0) + run;
    for (size_t i = 0; i < specimens.size(); ++i) {
      try_once(lab, specimens[i], machine, options, outcomes[i]);
      progress.set_count(++done, total);
    }
  }
  return outcomes;
}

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

bool verify_lab(const course::Lab& lab, const std::vector<Specimen>& specimens, backend::Backend& machine,
                const Arguments& arguments) {
  // First, so that a fault in cases.cpp is reported once rather than for every file.
  grading::make_on_many_seeds(lab);
  const bool too_loose = grading::accepts_all_zeros(lab);
  const std::string answers = describe_answers(lab, machine, arguments);
  const std::vector<Outcome> outcomes = try_all(lab, specimens, machine, arguments);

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
  if (*arguments.number("--repeat") == 0) throw Error("--repeat takes a number from 1 up.");
  if (arguments.number("--seeds") == 0U) throw Error("--seeds takes a number from 1 up.");
  const course::Catalog catalog = catalog_for(arguments);
  const std::vector<course::Lab> labs =
      arguments.has("LAB") ? std::vector{catalog.find(arguments.text("LAB"))} : catalog.labs();
  // All are read first, so that a slip in the last lab does not come to light after minutes of work.
  std::vector<std::vector<Specimen>> specimens;
  specimens.reserve(labs.size());
  for (const course::Lab& lab : labs) specimens.push_back(chosen_specimens(lab, arguments));
  backend::Backend machine(backend::parse_backend(arguments.text("--backend")));
  const backend::BackendChoice& choice = machine.choice();

  std::vector<std::string> unsound;
  for (size_t i = 0; i < labs.size(); ++i) {
    if (!verify_lab(labs[i], specimens[i], machine, arguments)) unsound.push_back(labs[i].name);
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
                  {.name = "--repeat", .help = "Runs of each file on the GPU", .takes = Takes::number, .fallback = "1"},
                  {"--seed", "Seeds the inputs", Takes::number},
                  {"--seeds", "Seeds to try for each file; by default 3 for the solution and 1 for the rest",
                   Takes::number},
                  {"--jobs", "Files to emulate at a time; by default one for each core, up to 8", Takes::number},
                  labs_option()},
      .run = verify,
      .footer = "Exits 0 if every file got the grade that it should, 1 if not, and 2 if the lab cannot be read.",
  };
}

}  // namespace warplab::cli
