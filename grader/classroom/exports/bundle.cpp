#include "grader/classroom/exports/bundle.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"

namespace warplab::classroom {
namespace {

void make_executable(const fs::path& file) {
  fs::permissions(file, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
}

}  // namespace

void Bundle::add(const std::string& path, std::string_view bytes, bool executable) {
  write_file(root_ / path, bytes);
  if (executable) make_executable(root_ / path);
}

void Bundle::add_templates(const std::string& name, const std::string& prefix,
                           const std::map<std::string, std::string>& values) {
  const fs::path folder = layout::data() / "grader/classroom/bundles" / name;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    std::string text = read_file(entry.path());
    for (const auto& [key, value] : values) text = replace_all(text, warplab::format("@{}@", key), value);
    const std::string path = replace_all('/' + entry.path().lexically_relative(folder).string(), "/dot-", "/.");
    add(prefix + path.substr(1), text, text.starts_with("#!"));
  }
}

void Bundle::add_folder(const std::string& prefix, const Bundle& inner) {
  fs::create_directories(root_ / prefix);
  fs::copy(inner.root_.path(), root_ / prefix, fs::copy_options::recursive);
}

void Bundle::add_archive(const std::string& path, const Bundle& inner) { pack(root_ / path, inner.files()); }

std::vector<Packed> Bundle::files() const {
  std::vector<Packed> all;
  for (const auto& entry : fs::recursive_directory_iterator(root_.path())) {
    if (entry.is_regular_file()) all.push_back({entry.path().lexically_relative(root_.path()), entry.path()});
  }
  std::sort(all.begin(), all.end(), [](const Packed& a, const Packed& b) { return a.path < b.path; });
  return all;
}

void Bundle::write(const fs::path& out, bool overwrite) const {
  const bool as_archive = out.extension() == ".zip" || out.extension() == ".tar";
  const std::vector<Packed> all = files();
  std::vector<std::string> in_the_way;
  if (as_archive && fs::exists(out)) in_the_way.push_back(out);
  for (const Packed& file : all) {
    const fs::path target = out / file.path;
    if (!as_archive && fs::exists(target) && read_file(target) != read_file(file.content)) in_the_way.push_back(target);
  }
  if (!overwrite && !in_the_way.empty()) {
    throw Error(
        warplab::format("That would replace {}. Choose another --out, or add --force.", list_of(in_the_way, 3)));
  }
  if (as_archive) return pack(out, all);
  for (const Packed& file : all) {
    write_file(out / file.path, read_file(file.content));
    if ((fs::status(file.content).permissions() & fs::perms::owner_exec) != fs::perms::none) {
      make_executable(out / file.path);
    }
  }
}

}  // namespace warplab::classroom
