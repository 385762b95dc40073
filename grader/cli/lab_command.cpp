#include "grader/cli/lab_command.hpp"

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/verify_command.hpp"
#include "grader/course/scaffold.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli {
namespace {

/// Unlike for other commands, the folder that is named may hold no labs yet.
fs::path labs_folder(const Arguments& arguments) {
  const std::string named =
      arguments.has("--labs") ? arguments.text("--labs") : environment_value("WARPLAB_LABS").value_or("");
  if (named.empty()) return course::Catalog().own_folder().value_or(fs::current_path() / "labs");
  const fs::path folder = (fs::weakly_canonical(fs::absolute(named)) / "").parent_path();
  return folder.filename() == "labs" ? folder : folder / "labs";
}

int new_lab(const Arguments& arguments) {
  const std::string name = arguments.text("NAME");
  if (course::is_lab_name(name) && fs::exists(layout::data() / "labs" / name)) {
    throw Error(warplab::format("warplab already has a lab called {}. Choose another name.", name));
  }
  std::string text;
  for (const fs::path& file : course::scaffold(labs_folder(arguments), name)) {
    text += "Wrote " + printable_line(from_here(file).string()) + "\n";
  }
  const std::string where =
      arguments.has("--labs") ? " --labs " + printable_line(shell_quoted(arguments.text("--labs"))) : "";
  report::Terminal::of(1).print(
      text + warplab::format("\nIt works as it is. Make it your own, and prove it with: {} lab verify {}{}\n",
                             layout::command_name(), name, where));
  return kSuccess;
}

}  // namespace

Command lab_command() {
  const Command create{
      .name = "new",
      .summary = "Start a lab of your own, in your course folder",
      .options = {{.name = "NAME", .help = "Lower-case letters, digits and dashes", .required = true}, labs_option()},
      .run = new_lab,
  };
  return {.name = "lab", .summary = "Write and verify labs", .subcommands = {create, verify_command()}};
}

}  // namespace warplab::cli
