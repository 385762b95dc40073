#include "grader/cli/study/read.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/study/handout_page.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {
namespace {

/// A lab's handout, or a page such as the primer that belongs to no lab.
fs::path chosen_handout(const Workspace& workspace, const Arguments& arguments) {
  const std::string name = arguments.text("LAB");
  if (!name.empty() && name.find('/') == std::string::npos) {
    const fs::path own = workspace.catalog().own_folder().value_or(layout::data() / "labs").parent_path();
    if (fs::path file = own / "handouts" / (name + ".md"); fs::exists(file)) return file;
    if (fs::path file = layout::data() / "handouts/primer.md"; name == file.stem()) return file;
  }
  const course::Lab lab = workspace.chosen_lab(arguments);
  if (const std::optional<fs::path> handout = workspace.handout(lab)) return *handout;
  throw Error(warplab::format("The lab {} has no handout. It would be {}.", lab.name, shown(lab.handout())));
}

/// Writes the pages of all the handouts beside this one too, so that the links between them work.
fs::path write_pages(const fs::path& handout, const fs::path& folder) {
  const auto page_of = [&](const fs::path& file) { return folder / file.filename().replace_extension(".html"); };
  for (const fs::path& file : fs::directory_iterator(handout.parent_path())) {
    if (file.extension() == ".md" && fs::is_regular_file(file)) write_file(page_of(file), handout_page(file));
  }
  return page_of(handout);
}

std::optional<fs::path> browser() {
  if (const std::optional<std::string> chosen = environment_value("BROWSER")) {
    return chosen->starts_with('/') ? fs::path(*chosen) : find_on_path(*chosen);
  }
  if (environment_value("WSL_DISTRO_NAME") && find_on_path("wslview")) return find_on_path("wslview");
  if (environment_value("DISPLAY") || environment_value("WAYLAND_DISPLAY")) return find_on_path("xdg-open");
  return std::nullopt;
}

/// Not a sandbox::Process, which would end with us.
bool start_detached(std::string program, std::string argument) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {0, 1, 2}) posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  const std::array<char*, 3> words = {program.data(), argument.data(), nullptr};
  const bool started = posix_spawn(nullptr, words[0], &streams, &attributes, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  return started;
}

int read(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const fs::path handout = chosen_handout(workspace, arguments);
  if (arguments.has("--html")) {
    refuse_bad_destinations(arguments, {"--html"}, handout);
    write_report(arguments.text("--html"), handout_page(handout));
    return kSuccess;
  }

  fs::path page;
  try {
    workspace.progress().create();
    page = write_pages(handout, workspace.progress().folder() / "pages");
  } catch (const Error&) {
    page = write_pages(handout, cache_directory() / "pages");  // The labs may be on a read-only mount.
  }
  const report::Terminal terminal = report::Terminal::of(1);
  const std::optional<fs::path> program = terminal.interactive ? browser() : std::nullopt;
  const bool opened = program && start_detached(program->string(), fs::absolute(page).string());
  terminal.print(warplab::format("{}\n  {}\nOr read it as text:\n  less {}\n",
                                 opened ? "Opening the page in your browser:" : "Open this page in a browser:",
                                 printable(fs::absolute(page).string()), shown(handout)));
  return kSuccess;
}

}  // namespace

Command read_command() {
  Option lab = lab_argument(false), html = html_option();
  lab.help = "A lab, or `primer`; by default the lab that you are on";
  html.help = "Write the page here instead of opening it; - is standard output";
  return {.name = "read",
          .summary = "Open a lab's handout, or the primer, as a web page",
          .options = {lab, labs_option(), html},
          .run = read,
          .footer = "$BROWSER names the program that opens it."};
}

}  // namespace warplab::cli::study
