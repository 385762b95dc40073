#include "grader/course/scaffold.hpp"

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"

namespace warplab::course {
namespace {

fs::path template_folder() { return layout::data() / "common" / "warplab" / "template"; }

std::string filled_in(const std::string& text, const std::string& name) {
  // With the prefix, no lab's name can make a keyword, a number or one of CUDA's own functions.
  return replace_all(replace_all(text, "LAB_NAME", name), "LAB_FUNCTION", "run_" + replace_all(name, "-", "_"));
}

}  // namespace

bool has_template_handout(const Lab& lab) {
  return read_file_if_present(lab.handout()) ==
         filled_in(read_file(template_folder() / "handouts/LAB_NAME.md"), lab.name);
}

std::vector<fs::path> scaffold(const fs::path& labs, const std::string& name) {
  if (!is_lab_name(name)) {
    throw Error(
        warplab::format("'{}' will not do: name a lab with lower-case letters, digits and dashes, as in "
                        "'aos-to-soa'.",
                        printable_line(name)));
  }
  const fs::path pattern = template_folder();
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pattern)) {
    if (!entry.is_regular_file()) continue;
    const std::string relative = filled_in(entry.path().lexically_relative(pattern).string(), name);
    const fs::path file = relative.starts_with("labs/") ? labs / relative.substr(5) : labs.parent_path() / relative;
    files[file] = filled_in(read_file(entry.path()), name);
  }

  std::vector<fs::path> written;
  for (const auto& file : files) {
    if (fs::exists(fs::symlink_status(file.first))) {
      throw Error(printable_line(file.first.string()) + " already exists. Choose another name; nothing was written.");
    }
    written.push_back(file.first);
  }
  for (const auto& file : files) write_file(file.first, file.second);
  return written;
}

}  // namespace warplab::course
