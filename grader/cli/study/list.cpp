#include "grader/cli/study/list.hpp"

#include <algorithm>

#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "grader/cli/options.hpp"

namespace warplab::cli::study {
namespace {

using report::Terminal;
using report::Tone;

struct Step {
  std::string command, purpose;
};

std::string step_table(const std::vector<Step>& steps, const Terminal& terminal) {
  size_t width = 0;
  for (const Step& step : steps) width = std::max(width, report::columns(step.command));
  std::string text;
  for (const Step& step : steps) {
    const std::string command = report::padded_right(terminal.paint(Tone::accent, step.command), width + 3);
    text += terminal.wrap("  " + command, step.purpose, std::min(width + 5, terminal.width / 2));
  }
  return text;
}

std::string next_steps(const Workspace& workspace, const Terminal& terminal) {
  if (!workspace.has_own_labs()) {
    return "There is no labs folder here. Go to yours, or start one:\n\n" +
           step_table({{typed("init mylabs"), "writes the labs and handouts into mylabs/"}}, terminal);
  }
  const std::optional<course::Lab> lab = workspace.next_lab();
  if (!lab) {
    return terminal.paint(Tone::good, "Full marks on every lab.") + " To go further:\n\n" +
           step_table({{typed("profile FILE.cu"), "counts a program of your own"},
                       {workspace.command("bench LAB"), "times your solution at a large size"}},
                      terminal);
  }
  const std::string name = printable(lab->name);
  const bool started = workspace.progress().load(lab->name).best.has_value();
  const fs::path file = workspace.own_file(*lab);
  std::vector<Step> steps;
  if (const std::optional<fs::path> handout = workspace.handout(*lab)) {
    const bool first = !started && lab->name == workspace.catalog().labs().front().name;
    if (first && fs::exists(handout->parent_path() / "primer.md")) {
      steps.push_back({workspace.command("read primer"), "the ideas that every lab uses"});
    }
    steps.push_back({workspace.command("read " + name), "the task, step by step"});
  }
  if (!fs::exists(file)) steps.push_back({workspace.command("reset " + name), "writes the file, which is missing"});
  steps.push_back({workspace.command("watch " + name), "checks the file each time you save it"});
  steps.push_back({workspace.command("hint " + name), "when you are stuck"});
  return terminal.wrap(warplab::format("Next: {}, in {}", terminal.paint(Tone::strong, name), shown(file))) + "\n" +
         step_table(steps, terminal);
}

/// A folder from `init` holds the labs of the release that wrote it. A course's own folder is its instructor's choice.
std::string newer_labs(const Workspace& workspace, const Terminal& terminal) {
  const std::optional<fs::path>& own = workspace.catalog().own_folder();
  const std::vector<course::Lab> labs = workspace.catalog().labs();
  if (!own || !std::all_of(labs.begin(), labs.end(), [](const course::Lab& lab) { return lab.bundled; })) return "";
  const size_t more = workspace.catalog().names().size() - labs.size();
  if (more == 0) return "";
  const std::string command = terminal.paint(Tone::accent, typed("init ") + shown(own->parent_path()));
  return "\n" + terminal.wrap(warplab::format("This folder lacks {} of warplab's. {} adds what is missing, and "
                                              "keeps your files and scores.",
                                              counted(more, "lab"), command));
}

int list(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const Terminal terminal = Terminal::of(1);
  terminal.print(lab_table(workspace, terminal, true) + newer_labs(workspace, terminal) + "\n" +
                 next_steps(workspace, terminal));
  return kSuccess;
}

}  // namespace

std::string lab_table(const Workspace& workspace, const Terminal& terminal, bool with_tasks) {
  const std::vector<course::Lab> labs = workspace.catalog().labs();
  size_t width = 3;
  for (const course::Lab& lab : labs) width = std::max(width, report::columns(printable(lab.name)));

  const std::string heading = report::padded_right("Lab", width) + "     Best" + (with_tasks ? "  Task" : "");
  std::string text = "  " + terminal.paint(Tone::faint, heading) + "\n";
  bool next_marked = !workspace.has_own_labs();
  for (const course::Lab& lab : labs) {
    std::string mark = " ";
    if (workspace.finished(lab)) {
      mark = terminal.paint(Tone::good, "✓");
    } else if (!next_marked) {
      mark = terminal.paint(Tone::accent, "→");
      next_marked = true;
    }
    const std::optional<int> best = workspace.progress().load(lab.name).best;
    const std::string score = best ? warplab::format("{}/{}", *best, lab.max_score()) : "-";
    const std::string lead =
        warplab::format("{} {}  {:>7}", mark, report::padded_right(printable(lab.name), width), score);
    text += with_tasks ? terminal.wrap(lead + "  ", printable(lab.summary), width + 13) : lead + "\n";
  }
  return text;
}

Command list_command() {
  return {.name = "list",
          .summary = "Show the labs in order, your best scores and what is next",
          .options = {labs_option()},
          .run = list};
}

int say_what_is_next(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const Terminal terminal = Terminal::of(1);
  std::string text = terminal.wrap(warplab::format("{} {}: a CUDA course, with or without a GPU.",
                                                   terminal.paint(Tone::strong, "warplab"), layout::version()));
  if (workspace.has_own_labs()) text += "\n" + lab_table(workspace, terminal) + newer_labs(workspace, terminal);
  text += "\n" + next_steps(workspace, terminal) + "\n";
  terminal.print(text + step_table({{workspace.command("doctor"), "checks this machine"},
                                    {typed("--help"), "lists every command"}},
                                   terminal));
  return kSuccess;
}

}  // namespace warplab::cli::study
