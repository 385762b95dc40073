#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "grader/classroom/downloads/platforms.hpp"

namespace warplab::classroom {
namespace {

constexpr std::string_view kMetadata = "submission_metadata.yml";

/// Ruby writes its symbols with a colon in front; `key` has none. What is absent is null.
YAML::Node yaml_field(const YAML::Node& mapping, const std::string& key) {
  for (const std::string& name : {':' + key, key}) {
    if (mapping.IsMap() && mapping[name]) return mapping[name];
  }
  return {};
}

/// The number in "submission_123", which grows with time, or 0 for any other name.
uint64_t submission_number(std::string_view folder) {
  constexpr std::string_view kPrefix = "submission_";
  if (!folder.starts_with(kPrefix)) return 0;
  const std::string digits(folder.substr(kPrefix.size()));
  const bool numeric = !digits.empty() && digits.size() < 19 && digits.find_first_not_of("0123456789") == digits.npos;
  return numeric ? std::stoull(digits) : 0;
}

struct Submission {
  std::vector<Upload> files;
  std::vector<Student> submitters;
  std::string created;
};

void read_metadata(const Upload& metadata, std::map<std::string, Submission>& submissions) try {
  if (metadata.content.empty()) throw Error(warplab::format("{} {}.", kMetadata, metadata.problem));
  const YAML::Node root = YAML::Load(read_file(metadata.content));
  if (!root.IsMap()) return;
  for (const auto& entry : root) {
    Submission& submission = submissions[entry.first.Scalar()];
    submission.created = yaml_field(entry.second, "created_at").Scalar();
    for (const YAML::Node& person : yaml_field(entry.second, "submitters")) {
      submission.submitters.push_back({.name = yaml_field(person, "name").Scalar(),
                                       .id = yaml_field(person, "sid").Scalar(),
                                       .email = yaml_field(person, "email").Scalar()});
    }
  }
} catch (const YAML::Exception& error) {
  throw Error(
      warplab::format("{}, line {}: {}. Export the submissions again.", kMetadata, error.mark.line + 1, error.msg));
}

}  // namespace

Claim claim_gradescope(const std::vector<Upload>& files) {
  const auto metadata = std::find_if(files.begin(), files.end(), [](const Upload& f) { return f.path == kMetadata; });
  if (metadata == files.end()) return {.rest = files};
  std::map<std::string, Submission> submissions;
  read_metadata(*metadata, submissions);

  Claim claim;
  for (Upload file : files) {
    const size_t slash = file.path.find('/');
    const std::string folder = file.path.substr(0, slash);
    if (submissions.contains(folder) || submission_number(folder) != 0) {
      file.path = file.path.substr(slash + 1);
      std::vector<Upload>& theirs = submissions[folder].files;
      if (!file.path.empty()) theirs.push_back(std::move(file));
    } else if (file.path != kMetadata) {
      claim.rest.push_back(std::move(file));
    }
  }

  std::vector<std::string> oldest_first;
  oldest_first.reserve(submissions.size());
  for (const auto& entry : submissions) oldest_first.push_back(entry.first);
  std::sort(oldest_first.begin(), oldest_first.end(), [&](const std::string& a, const std::string& b) {
    return std::pair(submissions[a].created, submission_number(a)) <
           std::pair(submissions[b].created, submission_number(b));
  });

  std::map<std::string, Student> students;
  std::map<std::string, int> attempts;
  for (const std::string& folder : oldest_first) {
    Submission& submission = submissions[folder];
    if (submission.submitters.empty()) {
      submission.submitters = {{.notes = {warplab::format("{} does not say whose this is", kMetadata)}}};
    }
    for (Student student : submission.submitters) {
      if (student.name.empty()) student.name = student.email.empty() ? folder : student.email;
      // A name alone does not show that two submissions are one person's.
      const std::string key = student.name + '/' + student.id + '/' + student.email +
                              (student.id.empty() && student.email.empty() ? folder : "");
      student.platform = Platform::gradescope;
      student.files = submission.files;
      student.handed_in = moment_in(submission.created);
      if (submission.submitters.size() > 1) {
        student.notes.push_back(warplab::format("one of a group of {}", submission.submitters.size()));
        student.group = folder;
      }
      if (++attempts[key] > 1) {
        student.notes.push_back(warplab::format("the latest of {} attempts ({})", attempts[key], folder));
      }
      students[key] = std::move(student);
    }
  }
  for (auto& entry : students) claim.students.push_back(std::move(entry.second));
  return claim;
}

}  // namespace warplab::classroom
