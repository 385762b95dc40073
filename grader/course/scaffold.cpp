#include "grader/course/scaffold.hpp"

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/course/lab.hpp"

namespace warplab::course {

std::vector<fs::path> scaffold(const fs::path& labs, const std::string& name) {
  if (!is_lab_name(name)) {
    throw Error(
        warplab::format("'{}' will not do: name a lab with lower-case letters, digits and dashes, as in "
                        "'aos-to-soa'.",
                        printable_line(name)));
  }
  // With the prefix, no lab's name can make a keyword, a number or one of CUDA's own functions.
  const std::string function = "run_" + replace_all(name, "-", "_");
  const auto filled = [&](const std::string& text) {
    return replace_all(replace_all(text, "LAB_NAME", name), "LAB_FUNCTION", function);
  };

  const fs::path pattern = layout::data() / "common" / "warplab" / "template";
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pattern)) {
    if (!entry.is_regular_file()) continue;
    const std::string relative = filled(entry.path().lexically_relative(pattern).string());
    const fs::path file = relative.starts_with("labs/") ? labs / relative.substr(5) : labs.parent_path() / relative;
    files[file] = filled(read_file(entry.path()));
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
