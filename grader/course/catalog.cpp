#include "grader/course/catalog.hpp"

#include <algorithm>
#include <tuple>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"

namespace warplab::course {
namespace {

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

bool has_manifest(const fs::path& folder) { return is_file(folder / "lab.toml"); }

/// The labs that a folder holds, or holds a student's copy of.
std::vector<std::string> labs_in(const fs::path& labs, const fs::path& bundled) {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(labs, unreadable)) {
    const std::string name = entry.path().filename().string();
    std::error_code ignored;
    // A copy counts even without its .cu file, so that a deleted file is reported rather than replaced by the stub.
    if (entry.is_directory(ignored) && (has_manifest(entry.path()) || has_manifest(bundled / name))) {
      names.push_back(name);
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

fs::path named_folder(const fs::path& chosen, const fs::path& bundled) {
  for (const fs::path& labs : {chosen / "labs", chosen}) {
    if (!labs_in(labs, bundled).empty()) return fs::canonical(labs);
  }
  throw Error(warplab::format("There are no labs in {}. `warplab init` and `warplab lab new` make some.",
                              printable_line(chosen.string())));
}

std::optional<fs::path> nearest_folder(const fs::path& bundled) {
  std::error_code deleted;
  for (fs::path folder = fs::current_path(deleted); !folder.empty(); folder = folder.parent_path()) {
    if (!labs_in(folder / "labs", bundled).empty()) return folder / "labs";
    if (folder == folder.root_path()) break;
  }
  return std::nullopt;
}

}  // namespace

Catalog::Catalog(const fs::path& chosen) : bundled_(layout::data() / "labs") {
  const fs::path named = chosen.empty() ? fs::path(environment_value("WARPLAB_LABS").value_or("")) : chosen;
  own_ = named.empty() ? nearest_folder(bundled_) : named_folder(named, bundled_);
}

std::vector<Lab> Catalog::labs() const {
  std::vector<Lab> all;
  for (const std::string& name : labs_in(own_.value_or(bundled_), bundled_)) all.push_back(find(name));
  std::sort(all.begin(), all.end(),
            [](const Lab& a, const Lab& b) { return std::tie(a.order, a.name) < std::tie(b.order, b.name); });
  return all;
}

std::vector<std::string> Catalog::names() const {
  std::vector<std::string> all = labs_in(bundled_, bundled_);
  if (own_) {
    for (const std::string& name : labs_in(*own_, bundled_)) all.push_back(name);
  }
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

Lab Catalog::find(const std::string& name) const {
  const auto load = [&](const fs::path& folder) {
    Lab lab = load_lab(folder);
    lab.bundled = is_within(folder, bundled_);
    return lab;
  };
  const bool is_path = contains(name, "/") || name == "." || name == "..";
  if (!is_path && !name.empty()) {
    if (own_ && has_manifest(*own_ / name)) return load(*own_ / name);
    if (has_manifest(bundled_ / name)) return load(bundled_ / name);
  }
  if (!name.empty() && has_manifest(name)) return load(name);

  const std::string shown = printable_line(name);
  if (fs::path(name).extension() == ".cu") {
    const std::string lab = closest(fs::path(name).stem().string(), names()).value_or("LAB");
    throw Error(
        warplab::format("'{}' is a file, not a lab. Name the lab first: {} {}", shown, lab, shell_quoted(shown)));
  }
  const std::string guess = did_you_mean(name, names());
  throw Error(warplab::format("There is no lab '{}'.{}", shown,
                              guess.empty() ? " The labs are " + printable_line(listed(names())) + "." : guess));
}

fs::path Catalog::working_file(const Lab& lab) const {
  std::error_code ignored;
  if (lab.bundled && own_ && fs::is_directory(*own_ / lab.name, ignored)) {
    return *own_ / lab.name / lab.source().filename();
  }
  return lab.source();
}

}  // namespace warplab::course
