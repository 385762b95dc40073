#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/classroom/students/roster.hpp"

namespace warplab::classroom {

/// Finds a student among others that came from elsewhere: a gradebook, an earlier run, another lab.
///
/// The best kind of evidence that fits anyone decides: the same platform's ID; then a login, student number or email
/// address; then the name, in any order of its words. It returns everyone who fits, and never chooses among them.
class Directory {
 public:
  Directory() = default;
  explicit Directory(const std::vector<Student>& students);

  /// Files `student` under `index`. One index may be given several descriptions.
  void add(size_t index, const Student& student);

  std::vector<size_t> find(const Student& student) const;

 private:
  struct Known {
    Platform platform;
    std::string id, email;
    bool has_login = false;  ///< From a gradebook.
    bool bare = false;       ///< Known only by the name of a file.
  };

  static Known known_of(const Student& student);

  std::set<size_t> under(const std::vector<std::string>& keys) const;

  std::map<std::string, std::set<size_t>> by_key_;
  std::multimap<size_t, Known> known_;
};

/// A student as an instructor names one: by label, login, number, email address or name.
Student typed_student(const std::string& text);

/// How to tell a student from a namesake, for a message: "Name (id)".
std::string described(const Student& student);

}  // namespace warplab::classroom
