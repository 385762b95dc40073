#include <yaml.h>

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "grader/classroom/platforms.hpp"

namespace warplab::classroom {
namespace {

constexpr std::string_view kMetadata = "submission_metadata.yml";

class YamlDocument {
 public:
  explicit YamlDocument(const std::string& text) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    const bool loaded = yaml_parser_load(&parser, &document_) != 0;
    const std::string problem =
        loaded ? "" : warplab::format("{}, line {}: {}", kMetadata, parser.problem_mark.line + 1, parser.problem);
    yaml_parser_delete(&parser);
    if (!loaded) throw Error(problem + ". Export the submissions again.");
  }
  ~YamlDocument() { yaml_document_delete(&document_); }
  YamlDocument(const YamlDocument&) = delete;
  YamlDocument& operator=(const YamlDocument&) = delete;

  const yaml_node_t* root() { return yaml_document_get_root_node(&document_); }

  /// Ruby writes its symbols with a colon in front; `key` has none.
  const yaml_node_t* field(const yaml_node_t* mapping, const std::string& key) {
    if (mapping == nullptr || mapping->type != YAML_MAPPING_NODE) return nullptr;
    for (const auto* pair = mapping->data.mapping.pairs.start; pair != mapping->data.mapping.pairs.top; ++pair) {
      const std::string name = text(yaml_document_get_node(&document_, pair->key));
      if (name == key || name == ":" + key) return yaml_document_get_node(&document_, pair->value);
    }
    return nullptr;
  }

  std::vector<const yaml_node_t*> items(const yaml_node_t* sequence) {
    std::vector<const yaml_node_t*> nodes;
    if (sequence == nullptr || sequence->type != YAML_SEQUENCE_NODE) return nodes;
    for (const auto* item = sequence->data.sequence.items.start; item != sequence->data.sequence.items.top; ++item) {
      nodes.push_back(yaml_document_get_node(&document_, *item));
    }
    return nodes;
  }

  std::vector<std::string> keys(const yaml_node_t* mapping) {
    std::vector<std::string> names;
    if (mapping == nullptr || mapping->type != YAML_MAPPING_NODE) return names;
    for (const auto* pair = mapping->data.mapping.pairs.start; pair != mapping->data.mapping.pairs.top; ++pair) {
      names.push_back(text(yaml_document_get_node(&document_, pair->key)));
    }
    return names;
  }

  static std::string text(const yaml_node_t* node) {
    if (node == nullptr || node->type != YAML_SCALAR_NODE) return "";
    const std::string value(reinterpret_cast<const char*>(node->data.scalar.value), node->data.scalar.length);
    const bool null = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && (value == "~" || value == "null");
    return null ? "" : value;
  }

 private:
  yaml_document_t document_{};
};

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

void read_metadata(const Upload& metadata, std::map<std::string, Submission>& submissions) {
  if (metadata.content.empty()) throw Error(warplab::format("{} {}.", kMetadata, metadata.problem));
  YamlDocument yaml(read_file(metadata.content));
  for (const std::string& folder : yaml.keys(yaml.root())) {
    const yaml_node_t* entry = yaml.field(yaml.root(), folder);
    Submission& submission = submissions[folder];
    submission.created = YamlDocument::text(yaml.field(entry, "created_at"));
    for (const yaml_node_t* person : yaml.items(yaml.field(entry, "submitters"))) {
      submission.submitters.push_back({.name = YamlDocument::text(yaml.field(person, "name")),
                                       .id = YamlDocument::text(yaml.field(person, "sid")),
                                       .email = YamlDocument::text(yaml.field(person, "email"))});
    }
  }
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
      if (submission.submitters.size() > 1) {
        student.notes.push_back(warplab::format("one of a group of {}", submission.submitters.size()));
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
