#include "grader/classroom/students/directory.hpp"

#include <algorithm>
#include <utility>

#include "common/format.hpp"
#include "grader/classroom/students/names.hpp"

namespace warplab::classroom {
namespace {

/// A key is a kind of evidence and a value. An empty value is evidence of nothing.
void add_key(std::vector<std::string>& keys, std::string_view kind, const std::string& value) {
  if (!value.empty()) keys.push_back(warplab::format("{}:{}", kind, caseless(value)));
}

std::string before_at_sign(const std::string& address) {
  const size_t at = address.find('@');
  return at == std::string::npos ? "" : address.substr(0, at);
}

/// What a student goes by outside the download. The numbers of Canvas, Moodle and Brightspace mean nothing there.
std::string portable_id(const Student& student) {
  if (student.platform == Platform::plain) return student.name;
  return student.platform == Platform::blackboard || student.platform == Platform::gradescope ? student.id : "";
}

std::vector<std::string> logins_of(const Student& student) {
  std::vector<std::string> logins = student.aliases;
  logins.insert(logins.end(), {student.email, portable_id(student)});
  return logins;
}

std::vector<std::string> name_keys(const Student& student) {
  std::vector<std::string> keys;
  add_key(keys, "name", name_key(student.name));
  add_key(keys, "name", name_key(student.listed_name));
  return keys;
}

}  // namespace

Directory::Directory(const std::vector<Student>& students) {
  for (size_t i = 0; i < students.size(); ++i) add(i, students[i]);
}

void Directory::add(size_t index, const Student& student) {
  std::vector<std::string> keys = name_keys(student);
  add_key(keys, name_of(student.platform), student.id);
  for (const std::string& login : logins_of(student)) {
    add_key(keys, "login", login);
    add_key(keys, "mailbox", before_at_sign(login));
  }
  add_key(keys, "portable", portable_id(student));
  for (const std::string& text : {student.id, student.label, described(student)}) add_key(keys, "typed", text);
  if (student.platform == Platform::plain) add_key(keys, "bare", student.name);
  for (const std::string& key : keys) by_key_[key].insert(index);
  known_.insert({index, known_of(student)});
}

Directory::Known Directory::known_of(const Student& student) {
  return {student.platform, caseless(student.id), caseless(student.email), !student.aliases.empty(),
          student.platform == Platform::plain && student.listed_name.empty()};
}

std::set<size_t> Directory::under(const std::vector<std::string>& keys) const {
  std::set<size_t> found;
  for (const std::string& key : keys) {
    if (const auto filed = by_key_.find(key); filed != by_key_.end()) {
      found.insert(filed->second.begin(), filed->second.end());
    }
  }
  return found;
}

std::vector<size_t> Directory::find(const Student& student) const {
  std::vector<std::string> ids, logins;
  add_key(ids, name_of(student.platform), student.id);
  // Two addresses with one mailbox may be two people's, so a mailbox is compared only with a bare login.
  for (const std::string& login : logins_of(student)) {
    add_key(logins, "login", login);
    add_key(logins, "portable", before_at_sign(login));
  }
  add_key(logins, "mailbox", portable_id(student));
  add_key(logins, "bare", student.id);
  if (student.platform == Platform::plain) add_key(logins, "typed", student.name);

  const Known own = known_of(student);
  const auto is_someone_else = [&](const Known& other, bool by_name) {
    // These could have been matched by more than a name, and were not.
    if (by_name && ((own.has_login && other.has_login) || (own.bare && other.bare))) return true;
    if (other.platform != own.platform) return false;
    if (!other.id.empty() && !own.id.empty()) return other.id != own.id;
    return !other.email.empty() && !own.email.empty() && other.email != own.email;
  };
  const std::vector<std::string> names = name_keys(student);
  for (const std::vector<std::string>* keys : {&std::as_const(ids), &std::as_const(logins), &names}) {
    std::set<size_t> found = under(*keys);
    std::erase_if(found, [&](size_t index) {
      const auto [first, last] = known_.equal_range(index);
      return std::any_of(first, last, [&](const auto& entry) { return is_someone_else(entry.second, keys == &names); });
    });
    if (!found.empty()) return {found.begin(), found.end()};
  }
  return {};
}

Student typed_student(const std::string& text) {
  // Brightspace writes a login as #login.
  return {.name = plain_id(text.starts_with('#') ? text.substr(1) : text)};
}

std::string described(const Student& student) {
  const std::string detail = detail_of(student);
  return detail.empty() || detail == student.name ? student.name : warplab::format("{} ({})", student.name, detail);
}

}  // namespace warplab::classroom
