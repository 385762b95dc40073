#include "grader/cli/study/editor_files.hpp"

#include <nlohmann/json.hpp>

#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace warplab::cli::study {
namespace {

fs::path editor_models() { return layout::data() / "grader/cli/study/editor"; }

/// To stand between double quotes, in JSON or in YAML.
std::string within_quotes(const fs::path& path) {
  const std::string quoted = nlohmann::json(valid_utf8(path.string())).dump();
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

std::string vscode_tasks() {
  // By its whole path, as an editor that was started from a menu has no Python environment on its PATH.
  const bool through_script = layout::in_checkout() && environment_value("WARPLAB_COMMAND");
  const fs::path program = through_script ? layout::data() / "warplab" : layout::program();
  return replace_all(read_file(editor_models() / "tasks.json"), "@PROGRAM@", within_quotes(program));
}

std::string clangd_settings(const std::vector<course::Lab>& labs) {
  std::string text = read_file(editor_models() / "dot-clangd");
  text = replace_all(text, "@CUDA@", within_quotes(toolchain::toolkit().include));
  text = replace_all(text, "@EDITOR@", within_quotes(editor_models()));
  // A student's file may include its lab's header, which stays with warplab.
  std::string folders;
  for (const course::Lab& lab : labs) folders += warplab::format("    - \"-I{}\"\n", within_quotes(lab.folder));
  return replace_all(text, "@LABS@\n", folders);
}

}  // namespace warplab::cli::study
