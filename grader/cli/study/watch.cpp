#include "grader/cli/study/watch.hpp"

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/pages.hpp"
#include "grader/cli/study/changes.hpp"
#include "grader/cli/study/hint.hpp"
#include "grader/cli/study/history.hpp"
#include "grader/cli/study/keyboard.hpp"
#include "grader/cli/study/list.hpp"
#include "grader/cli/study/short_report.hpp"
#include "grader/cli/study/watched_file.hpp"
#include "grader/report/check.hpp"

namespace warplab::cli::study {
namespace {

using report::Terminal;
using report::Tone;

constexpr std::chrono::milliseconds kPollInterval(150);
constexpr std::string_view kClearScreen = "\x1b[H\x1b[2J";

/// A lab, the student's file for it, and how that file has fared.
struct Subject {
  course::Lab lab;
  fs::path file;
  WatchedFile watched;
  std::optional<LastCheck> baseline;  ///< What the next run is compared with.
};

class Watch {
 public:
  explicit Watch(const Arguments& arguments) : arguments_(arguments), workspace_(arguments) {
    const course::Lab chosen = workspace_.chosen_lab(arguments);
    const fs::path file = arguments.has("FILE") ? fs::path(arguments.text("FILE")) : workspace_.own_file(chosen);
    if (!fs::is_regular_file(file)) {
      const std::string remedy =
          arguments.has("FILE") ? "" : " `" + workspace_.command("reset " + chosen.name) + "` writes it.";
      throw Error(warplab::format("There is no file {}.{}", shown(file), remedy));
    }
    refuse_bad_destinations(arguments, {"--html"}, file);
    add(chosen, file);
    if (arguments.has("FILE") || !workspace_.has_own_labs()) return;
    for (const course::Lab& lab : workspace_.catalog().labs()) {
      if (lab.name != chosen.name) add(lab, workspace_.own_file(lab));
    }
  }

  void run() {
    check();
    for (;;) {
      if (const std::optional<char> key = keyboard_.wait_for_key(kPollInterval)) {
        if (*key == 'q' || *key == Keyboard::kEnd) return;
        press(*key);
      } else if (follow_save()) {
        check();
      }
    }
  }

 private:
  void add(const course::Lab& lab, const fs::path& file) {
    std::optional<LastCheck> last = workspace_.progress().load(lab.name).last;
    std::error_code ignored;
    if (last && !fs::equivalent(last->file, file, ignored)) last.reset();
    subjects_.push_back({lab, file, WatchedFile(file), last});
  }

  /// With no lab named, saving any lab's file moves the watch there.
  bool follow_save() {
    for (size_t i = 0; i < subjects_.size(); ++i) {
      if ((i == current_ || !arguments_.has("LAB")) && subjects_[i].watched.changed()) {
        current_ = i;
        return true;
      }
    }
    return false;
  }

  /// The first unfinished lab after this one in the course, or failing that before it.
  std::optional<size_t> next_subject() const {
    std::optional<size_t> next;
    const auto rank = [&](size_t i) {
      return std::pair(subjects_[i].lab.order < subjects_[current_].lab.order, subjects_[i].lab.order);
    };
    for (size_t i = 0; i < subjects_.size(); ++i) {
      if (i != current_ && !workspace_.finished(subjects_[i].lab) && (!next || rank(i) < rank(*next))) next = i;
    }
    return next;
  }

  void press(char key) {
    const Terminal terminal = Terminal::of(1);
    const Subject& subject = subjects_[current_];
    if (key == 'h' && result_) {
      terminal.print("\n" + next_hint(workspace_, subject.lab, *result_, terminal) + prompt(terminal));
    } else if (key == 'r' && result_) {
      terminal.print("\n" + report::check_text(*result_, terminal) + prompt(terminal));
    } else if (key == 'l') {
      terminal.print("\n" + lab_table(workspace_, terminal) + prompt(terminal));
    } else if (key == 'c') {
      check();
    } else if (const std::optional<size_t> next = key == 'n' ? next_subject() : std::nullopt) {
      current_ = *next;
      check();
    }
  }

  void check() {
    const Terminal terminal = Terminal::of(1);  // The window may have been resized.
    Subject& subject = subjects_[current_];
    terminal.print(terminal.paint(Tone::faint, "\nChecking " + shown(subject.file) + " …") + "\n");
    subject.watched.settle();
    result_.reset();
    std::string text;
    try {
      text = grade(subject, terminal);
    } catch (const Error& error) {
      text = terminal.wrap(terminal.paint(Tone::bad, "No grade: ") + printable(error.what()));
    }
    const bool redraws = terminal.interactive && environment_value("TERM").value_or("dumb") != "dumb";
    terminal.print(std::string(redraws ? kClearScreen : "") + text + prompt(terminal));
  }

  std::string grade(Subject& subject, const Terminal& terminal) {
    Arguments arguments = arguments_;
    // LAB is the lab that the watch began on. The commands in another lab's report must not name it.
    if (current_ != 0) arguments.given.erase("LAB");
    const grading::Result result = check_file(subject.lab, from_here(fs::absolute(subject.file)), arguments);
    workspace_.record(subject.lab, subject.file, result);
    if (arguments_.has("--html")) {
      write_file(arguments_.text("--html"),
                 check_page(result, attempts_up_to(workspace_.progress(), result), arguments_));
    }

    result_ = result;

    const LastCheck run = summarise(subject.file, result);
    std::string news = subject.baseline ? "\n" + describe_changes(*subject.baseline, run, terminal) : "";
    subject.baseline = baseline_after(subject.baseline.value_or(LastCheck()), run);
    if (result.full_marks() && subjects_.size() > 1) news += "\n" + terminal.wrap(after_full_marks());
    std::string whole = report::check_text(result, terminal) + news;
    if (!keyboard_.available() || fits_window(whole + prompt(terminal), terminal)) return whole;
    const std::string brief = short_report(result, terminal) + news;
    return fits_window(brief + prompt(terminal), terminal) ? brief : brief + headline(result, terminal);
  }

  std::string after_full_marks() const {
    const std::optional<size_t> next = next_subject();
    if (!next) return "That is full marks on every lab.";
    const std::string name = printable(subjects_[*next].lab.name);
    return warplab::format("The next lab is {}: {}`{}` has its handout.", name,
                           keyboard_.available() ? "press n to go on. " : "", workspace_.command("read " + name));
  }

  std::string prompt(const Terminal& terminal) const {
    std::string keys = "Ctrl-C stops.";
    if (keyboard_.available()) {
      const auto key = [&](const char* letter, const char* meaning) {
        return terminal.paint(Tone::accent, letter) + " " + meaning;
      };
      keys = key("h", "hint   ") + key("r", "whole report   ") + (next_subject() ? key("n", "next lab   ") : "") +
             key("l", "list   ") + key("c", "check again   ") + key("q", "quit");
    }
    return "\n" + terminal.wrap("Watching " + shown(subjects_[current_].file) + " for a save.") + keys + "\n";
  }

  const Arguments& arguments_;
  const Workspace workspace_;
  Keyboard keyboard_;
  std::vector<Subject> subjects_;
  size_t current_ = 0;
  std::optional<grading::Result> result_;  ///< Of the last check, if it ended in a grade.
};

int watch(const Arguments& arguments) {
  if (arguments.text("--html") == "-") throw Error("`watch` writes its page again and again, so --html needs a file.");
  Watch(arguments).run();
  return kSuccess;
}

}  // namespace

Command watch_command() {
  Option html = html_option();
  html.help = "Also write each result as a web page";
  return {.name = "watch",
          .summary = "Check a lab each time that you save it, and show what changed",
          .options = {lab_argument(false), file_argument(), labs_option(), backend_option(), device_option(), html},
          .run = watch,
          .footer =
              "With no LAB, it starts on the lab that you are on and follows the file that you save.\n"
              "Keys: h hint, r whole report, n next lab, l list, c check again, q quit."};
}

}  // namespace warplab::cli::study
