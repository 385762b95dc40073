#include "grader/cli/study/init.hpp"

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cli/study/editor_files.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {
namespace {

constexpr std::string_view kReadme = R"(# CUDA labs

Start with [the primer](handouts/primer.md), then take the labs in order. You
need no GPU.

{}
Run these anywhere in this folder:

| Command | Does |
|---|---|
| `warplab` | Says what to do next |
| `warplab read LAB` | Opens the handout as a page |
| `warplab watch` | Checks your file each time that you save it |
| `warplab hint LAB` | Gives one more hint |
| `warplab debug LAB` | Says which thread and line made a wrong result |
| `warplab reset LAB` | Puts the stub back, and keeps a backup |

In VS Code, Ctrl+Shift+B checks the open file and marks the lines to look at.
)";

/// Writes only what is missing, so that running `init` again can never cost a student any work.
class Folder {
 public:
  explicit Folder(fs::path root) : root_(std::move(root)) {}

  void add(const fs::path& name, std::string_view content) {
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(root_ / name, ignored))) {
      ++kept;
    } else {
      write_file(root_ / name, content);
      ++written;
    }
  }

  void add_tree(const fs::path& name, const fs::path& from) {
    if (!fs::is_directory(from)) throw Error(warplab::format("This warplab came without {}.", shown(from)));
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
      if (entry.is_regular_file()) add(name / entry.path().lexically_relative(from), read_file(entry.path()));
    }
  }

  int written = 0, kept = 0;

 private:
  fs::path root_;
};

/// A checkout's `./warplab` is not there after a `cd`.
std::string command_elsewhere() {
  const std::string name = layout::command_name();
  return name.starts_with('.') ? printable(shell_quoted((layout::data() / "warplab").string())) : name;
}

/// Returns what the student should know, if a file was not written. The labs need none of them, so that is no error.
std::string add_editor_files(Folder& folder, const fs::path& root, const std::vector<course::Lab>& labs) {
  std::string notes;
  const auto add = [&](const char* name, const std::function<std::string()>& make) {
    try {
      const std::string content = make();
      folder.add(name, content);
      if (read_file(root / name) == content) return;
      notes +=
          warplab::format(" Your {} differs from warplab's. To have that, move yours away and run `init` again.", name);
    } catch (const std::runtime_error& error) {
      notes += warplab::format("\nDid not write {}: {}", name, printable(error.what()));
    }
  };
  add(".vscode/tasks.json", vscode_tasks);
  add(".clangd", [&] { return clangd_settings(labs); });
  return notes;
}

int init(const Arguments& arguments) {
  const fs::path root = arguments.text("DIR");
  std::error_code ignored;
  if (root.empty()) throw Error("Name the folder to make, as in `warplab init mylabs`.");
  if (fs::exists(root, ignored) && !fs::is_directory(root, ignored)) {
    throw Error(warplab::format("{} is a file. Name a folder, or one to make.", shown(root)));
  }

  Folder folder(root);
  std::string contents;
  const std::vector<course::Lab> labs = course::Catalog(layout::data()).labs();
  for (const course::Lab& lab : labs) {
    const fs::path place = fs::path("labs") / lab.name, file = place / lab.source().filename();
    folder.add(file, read_file(lab.stub()));
    if (const auto puzzle = read_file_if_present(lab.folder / "puzzle.cu")) folder.add(place / "puzzle.cu", *puzzle);
    if (fs::is_directory(lab.questions())) folder.add_tree(place / "questions", lab.questions());
    contents += warplab::format("1. [{}](handouts/{}.md), in `{}`\n", lab.title, lab.name, file.string());
  }
  folder.add_tree("handouts", layout::data() / "handouts");
  folder.add("README.md", warplab::format(kReadme, contents));
  const bool solutions = arguments.has("--solutions");
  if (solutions) folder.add_tree("solutions", layout::data() / "solutions");
  const std::string editor_notes = add_editor_files(folder, root, labs);

  const report::Terminal terminal = report::Terminal::of(1);
  std::string summary = warplab::format("Wrote the labs{} handouts{} into {}.", solutions ? "," : " and",
                                        solutions ? " and solutions" : "", shown(root));
  if (folder.kept > 0) {
    summary = warplab::format("Added {} to {}, and left {} as found.", counted(folder.written, "file"), shown(root),
                              counted(folder.kept, "file"));
  }
  const std::string next =
      fs::equivalent(root, ".", ignored) ? layout::command_name() : "cd " + shown(root) + " && " + command_elsewhere();
  terminal.print(terminal.wrap(summary + editor_notes) + "Next: " + terminal.paint(report::Tone::accent, next) + "\n");
  return kSuccess;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Make a folder with the labs' stubs and handouts, and settings for editors",
          .options = {{.name = "DIR", .help = "The folder to make or add to", .takes = Takes::folder, .required = true},
                      {.name = "--solutions", .help = "Write the solutions and answers too", .takes = Takes::nothing}},
          .run = init,
          .footer = "A file that is already there is never replaced."};
}

}  // namespace warplab::cli::study
