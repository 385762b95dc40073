#include "grader/cli/destinations.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "common/descriptor.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::cli {
namespace {

bool is_source(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return file.filename() == "compile_commands.json" ||
         (!extension.empty() && contains(".cu .cuh .h .hpp .c .cc .cpp .cxx ", extension + ' '));
}

}  // namespace

bool for_editor(const Arguments& arguments) { return arguments.has("--format") && arguments.text("--format") == "gcc"; }

void refuse_bad_destinations(const Arguments& arguments, const std::vector<std::string>& options,
                             const fs::path& input) {
  std::map<fs::path, std::string> taken;
  if (for_editor(arguments)) taken.emplace("-", "--format gcc");
  for (const std::string& option : options) {
    if (!arguments.has(option)) continue;
    const fs::path file = arguments.text(option);
    const std::string shown = printable_line(file.string());
    std::error_code missing;
    if (file.empty()) throw Error(option + " takes the name of a file to write.");
    if (file != "-" && fs::is_directory(file, missing)) {
      throw Error(warplab::format("{} is a folder. {} takes the name of a file to write.", shown, option));
    }
    if (is_source(file) || fs::equivalent(file, input, missing)) {
      throw Error(warplab::format("{0} would overwrite {1}. It takes the name of the report, as in {0} report.{2}",
                                  option, shown, option == "--junit" ? "xml" : option.substr(2)));
    }
    const auto [earlier, fresh] = taken.emplace(file.lexically_normal(), option);
    if (!fresh && file != "/dev/null") {
      throw Error(warplab::format("Only one of {} and {} can go to {}.", earlier->second, option,
                                  file == "-" ? "standard output" : shown));
    }
  }
}

bool takes_standard_output(const Arguments& arguments, const std::vector<std::string>& options) {
  return for_editor(arguments) ||
         std::any_of(options.begin(), options.end(), [&](const auto& option) { return arguments.text(option) == "-"; });
}

void write_report(const std::string& destination, std::string_view report) {
  if (destination != "-") return write_file(destination, report);
  if (!write_all(STDOUT_FILENO, report) && errno != EPIPE) throw_system_error("Cannot write to standard output");
}

}  // namespace warplab::cli
