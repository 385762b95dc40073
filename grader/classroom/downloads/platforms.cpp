#include "grader/classroom/downloads/platforms.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <regex>

#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/source.hpp"

namespace warplab::classroom {
namespace {

/// Students by whatever tells them apart on a platform.
using Students = std::map<std::string, Student>;

Claim finish(Students students, std::vector<Upload> rest) {
  Claim claim{.rest = std::move(rest)};
  for (auto& entry : students) claim.students.push_back(std::move(entry.second));
  return claim;
}

/// std::regex recurses on each character, so it is never shown a name longer than a file system allows.
bool matches(const std::string& path, std::smatch& parts, const std::regex& pattern) {
  return path.size() <= 1024 && std::regex_match(path, parts, pattern);
}

void give(Student& student, Upload file, std::string path, uint64_t attempt = 0) {
  file.path = std::move(path);
  file.attempt = attempt;
  if (!file.path.empty() || !file.problem.empty()) student.files.push_back(std::move(file));
}

/// Canvas adds -1 to -7, and then a UUID, to a name that the student has uploaded before.
std::string without_repeat_mark(const std::string& name) {
  static const std::regex repeated(R"((.+?)-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.\w+)+))");
  std::smatch parts;
  return matches(name, parts, repeated) ? parts.str(1) + parts.str(2) : name;
}

struct BlackboardFile {
  Upload upload;
  std::string prefix;  ///< Assignment_username
  std::string time;
  std::string name;  ///< Empty for the receipt.
};

/// The part that every prefix shares, up to an underscore: the assignment's title, which may itself hold some.
size_t shared_title_length(const std::vector<BlackboardFile>& files) {
  std::string_view shared = files.front().prefix;
  for (const BlackboardFile& file : files) {
    const auto differs = std::mismatch(shared.begin(), shared.end(), file.prefix.begin(), file.prefix.end());
    shared = shared.substr(0, differs.first - shared.begin());
  }
  return shared.rfind('_') + 1;
}

/// A receipt starts "Name: Full Name (username)", in the course's language.
void read_receipt(const BlackboardFile& receipt, Student& student) {
  if (receipt.upload.content.empty()) return;
  static const std::regex heading(R"([^:]*:\s*(.+?)\s*\(([^()]+)\)\s*)");
  const std::string text = decode_text(read_file(receipt.upload.content)).value_or("");
  const std::string line = text.substr(0, text.find('\n'));
  std::smatch parts;
  if (!matches(line, parts, heading) || !receipt.prefix.ends_with("_" + parts.str(2))) return;
  student.id = parts.str(2);
  student.name = parts.str(1);
}

}  // namespace

Claim claim_canvas(const std::vector<Upload>& files) {
  // A text entry or a link has no attachment number.
  static const std::regex named(R"(([^/]*?)(_LATE|_late)?_(\d+)_(?:(\d{1,18})_(.+)|((?:text|link)\.html)))");
  static const std::regex anonymous(R"((LATE_)?anon_([[:alnum:]]+)_(?:(\d{1,18})_)?(.+))");
  Students students;
  std::vector<Upload> rest;
  for (const Upload& file : files) {
    std::smatch parts;
    Student who{.platform = Platform::canvas};
    std::string attachment, name;
    if (matches(file.path, parts, anonymous)) {
      who.name = "anon_" + parts.str(2);
      who.late = parts[1].matched;
      attachment = parts.str(3);
      name = parts.str(4);
    } else if (matches(file.path, parts, named)) {
      who.id = parts.str(3);
      who.name = parts.length(1) > 0 ? parts.str(1) : who.id;
      who.late = parts[2].matched;
      attachment = parts.str(4);
      name = parts.str(5) + parts.str(6);
    } else {
      rest.push_back(file);
      continue;
    }
    Student& student = students.try_emplace(who.name + '/' + who.id, who).first->second;
    const uint64_t attempt = attachment.empty() ? 0 : std::stoull(attachment);
    const auto earlier = [&](const Upload& other) { return other.attempt < attempt; };
    if (attempt > 0 && std::all_of(student.files.begin(), student.files.end(), earlier)) {
      student.late = who.late;
      student.return_prefix = file.path.substr(0, file.path.size() - name.size());
    }
    const std::string original = without_repeat_mark(name);
    give(student, file, original, attempt);
    // The student's own name for a header may be the one with the number in it.
    if (original != name && kind_of(name) == FileKind::text) give(student, file, name, attempt);
  }
  return finish(std::move(students), std::move(rest));
}

Claim claim_moodle(const std::vector<Upload>& files) {
  static const std::regex pattern(R"(([^/]*?)(?:_(\d+))?_assignsubmission_[a-z]+_?/?(.*))");
  Students students;
  std::vector<Upload> rest;
  for (const Upload& file : files) {
    std::smatch parts;
    if (!matches(file.path, parts, pattern)) {
      rest.push_back(file);
      continue;
    }
    Student& student = students[parts[2].matched ? parts.str(2) : parts.str(1)];
    student.platform = Platform::moodle;
    student.name = parts.str(1);
    student.id = parts.str(2);
    student.is_group = student.id.empty();
    if (!student.is_group)
      student.return_prefix = warplab::format("{}_{}_assignsubmission_file_/", student.name, student.id);
    give(student, file, parts.str(3));
  }
  return finish(std::move(students), std::move(rest));
}

Claim claim_blackboard(const std::vector<Upload>& files) {
  static const std::regex pattern(R"(([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+)))");
  std::vector<BlackboardFile> found;
  std::vector<Upload> rest;
  std::map<std::string, std::map<std::string, int>> attempts;
  for (const Upload& file : files) {
    std::smatch parts;
    if (matches(file.path, parts, pattern)) {
      found.push_back({file, parts.str(1), parts.str(2), parts.str(3)});
      ++attempts[parts.str(1)][parts.str(2)];
    } else {
      rest.push_back(file);
    }
  }
  Students students;
  const size_t title = found.empty() ? 0 : shared_title_length(found);
  for (const BlackboardFile& file : found) {
    const auto& times = attempts[file.prefix];
    if (file.time != times.rbegin()->first) continue;
    const std::string username = file.prefix.substr(title);
    Student fresh{.name = username, .id = username, .platform = Platform::blackboard};
    fresh.handed_in = moment_in(file.time.substr(0, 10) + ' ' + replace_all(file.time.substr(11), "-", ":"));
    if (times.size() > 1) fresh.notes = {warplab::format("the latest of {} attempts ({})", times.size(), file.time)};
    Student& student = students.try_emplace(file.prefix, fresh).first->second;
    if (file.name.empty()) read_receipt(file, student);
    if (!file.name.empty()) give(student, file.upload, file.name);
    student.label = student.id;
  }
  return finish(std::move(students), std::move(rest));
}

Claim claim_brightspace(const std::vector<Upload>& files) {
  static const std::regex pattern(
      R"(((\d+)-\d+ - ([^/]+?) - ((?:(?! - )[^/])*?\d{4}(?:(?! - )[^/])*?) (\d{1,2})[:_]?(\d\d)((?: [^/ -]+)?)(?:/| - ))(.*))");
  Students students;
  std::vector<Upload> rest;
  for (const Upload& file : files) {
    std::smatch parts;
    if (!matches(file.path, parts, pattern)) {
      if (file.path != "index.html") rest.push_back(file);
      continue;
    }
    const Student fresh{.name = parts.str(3), .id = parts.str(2), .platform = Platform::brightspace};
    Student& student = students.try_emplace(fresh.id, fresh).first->second;
    const std::string time = warplab::format("{} {}:{}{}", parts.str(4), parts.str(5), parts.str(6), parts.str(7));
    const std::optional<Moment> when = moment_in(time);
    // A date in another language does not say which attempt is the latest, so they stay apart for --pick.
    give(student, file, (when ? "" : time + '/') + parts.str(8), when ? when->minute : 0);
    // A report or a picture that follows the code does not make the code late.
    if (kind_of(file.path) == FileKind::other ||
        (kind_of(file.path) == FileKind::text && file.path.ends_with(".txt") && !file.path.ends_with(".cu.txt"))) {
      continue;
    }
    if (student.handed_in && when && when->minute < student.handed_in->minute) continue;
    student.handed_in = when;
    student.return_prefix = parts.str(1);
  }
  return finish(std::move(students), std::move(rest));
}

Claim claim_plain(const std::vector<Upload>& files) {
  const auto is_work = [](const Upload& file) {
    const std::string name = lower_case(file.path);
    if (kind_of(name) == FileKind::cuda || kind_of(name) == FileKind::archive || !file.problem.empty()) return true;
    if (name.starts_with("readme") || name.starts_with("license") || name.starts_with("index.")) return false;
    for (const char* ending : {".csv", ".xlsx", ".toml", ".yml", ".json", ".md", ".sh"}) {
      if (name.ends_with(ending)) return false;
    }
    return !toolchain::is_header(name) && name != "makefile" && name != "cmakelists.txt";
  };
  Students students;
  std::vector<Upload> loose, rest;
  for (const Upload& file : files) {
    const size_t slash = file.path.find('/');
    if (slash == std::string::npos && !is_work(file)) {
      loose.push_back(file);
      continue;
    }
    const std::string name = slash == std::string::npos ? stem_of(file.path) : file.path.substr(0, slash);
    students[name].name = name;
    give(students[name], file, file.path.substr(slash + 1));
  }
  for (const Upload& file : loose) {
    const auto owner = students.find(stem_of(file.path));
    (owner == students.end() ? rest : owner->second.files).push_back(file);
  }
  return finish(std::move(students), std::move(rest));
}

}  // namespace warplab::classroom
