#include "grader/classroom/students/groups.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/directory.hpp"
#include "grader/classroom/students/names.hpp"
#include "grader/classroom/tables/typed_table.hpp"

namespace warplab::classroom {
namespace {

struct Member {
  Student student;
  std::optional<size_t> own;  ///< Their own submission.
};

std::optional<size_t> the_member(const Student& member, const Directory& directory, const std::vector<Student>& among,
                                 const Group& group) {
  const std::vector<size_t> found = directory.find(member);
  if (found.size() < 2) return found.empty() ? std::nullopt : std::optional(found[0]);
  throw Error(
      printable_line(warplab::format("In the group {}, '{}' could be {} or {}. Name them by login or number.",
                                     group.name, member.name, described(among[found[0]]), described(among[found[1]]))));
}

/// A download leaves out of a name what a file's name cannot hold. Brightspace adds who handed it in.
std::vector<size_t> groups_named(const Student& submission, const std::vector<Group>& groups) {
  const bool adds_member = submission.platform == Platform::brightspace;
  const std::string name = submission.name.substr(0, adds_member ? submission.name.rfind(" - ") : std::string::npos);
  const std::string loosely = folded(name);
  std::vector<size_t> exact, loose;
  for (size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].name == name) exact.push_back(i);
    if (!loosely.empty() && folded(groups[i].name) == loosely) loose.push_back(i);
  }
  return exact.empty() ? loose : exact;
}

std::multiset<std::string> contents_of(const Student& submission) {
  std::multiset<std::string> contents;
  for (const Upload& file : submission.files) {
    if (!file.content.empty()) contents.insert(sha256(read_file(file.content)));
  }
  return contents;
}

void take_work(Student& member, const Student& submission) {
  member.files = submission.files;
  member.late = submission.late;
  if (submission.handed_in) member.handed_in = submission.handed_in;
  member.return_prefix = submission.return_prefix;
  member.notes = submission.notes;
}

class Sharing {
 public:
  Sharing(std::vector<Student>& submissions, const std::vector<Group>& groups, const std::vector<Student>& known)
      : submissions_(submissions), groups_(groups), members_(groups.size()), handed_in_(groups.size()) {
    find_members(known);
    find_named_submissions();
  }

  std::vector<std::string> share() {
    std::vector<Student> others;
    for (size_t g = 0; g < groups_.size(); ++g) share_with(g, others);
    for (auto named = named_.rbegin(); named != named_.rend(); ++named) {
      submissions_.erase(submissions_.begin() + static_cast<ptrdiff_t>(*named));
    }
    submissions_.insert(submissions_.end(), others.begin(), others.end());
    return problems_;
  }

 private:
  void find_members(const std::vector<Student>& known) {
    const Directory in_class(known);
    Directory in_download;
    for (size_t i = 0; i < submissions_.size(); ++i) {
      // Moodle numbers groups and participants alike, so the number of a folder with a group's name is nobody's.
      const bool groups_own =
          submissions_[i].platform == Platform::moodle && !groups_named(submissions_[i], groups_).empty();
      // Work that could be either of two students' must not reach the group of one of them.
      if (!groups_own && in_class.find(submissions_[i]).size() < 2) in_download.add(i, submissions_[i]);
    }
    std::map<std::string, std::string> group_of;
    for (size_t g = 0; g < groups_.size(); ++g) {
      for (const Student& typed : groups_[g].members) {
        const std::optional<size_t> listed = the_member(typed, in_class, known, groups_[g]);
        Member member{.student = listed ? known[*listed] : typed};
        member.own = the_member(member.student, in_download, submissions_, groups_[g]);
        const std::string who = described(member.own ? submissions_[*member.own] : member.student);
        const auto [earlier, is_new] = group_of.try_emplace(caseless(who), groups_[g].name);
        if (!is_new && earlier->second != groups_[g].name) {
          throw Error(printable_line(
              warplab::format("{} is in two groups, {} and {}.", who, earlier->second, groups_[g].name)));
        }
        if (!is_new) continue;
        if (!listed && !member.own && !known.empty()) {
          problems_.push_back(warplab::format("'{}', of the group {}, is nobody in the class", who, groups_[g].name));
          continue;
        }
        if (member.own) handed_in_[g].push_back(*member.own);
        members_[g].push_back(std::move(member));
      }
    }
  }

  void find_named_submissions() {
    std::set<size_t> owned;
    for (const std::vector<size_t>& own : handed_in_) owned.insert(own.begin(), own.end());
    for (size_t i = 0; i < submissions_.size(); ++i) {
      if (owned.contains(i)) continue;
      const std::vector<size_t> named = groups_named(submissions_[i], groups_);
      if (named.size() != 1 || members_[named[0]].empty()) continue;
      handed_in_[named[0]].push_back(i);
      named_.insert(i);
    }
  }

  void share_with(size_t g, std::vector<Student>& others) {
    const std::vector<size_t>& handed_in = handed_in_[g];
    if (handed_in.empty()) return;
    const Student& first = submissions_[handed_in[0]];
    const bool agree = std::all_of(handed_in.begin() + 1, handed_in.end(),
                                   [&](size_t i) { return contents_of(submissions_[i]) == contents_of(first); });
    if (!agree) {
      std::vector<std::string> who;
      who.reserve(handed_in.size());
      for (const size_t i : handed_in) who.push_back(described(submissions_[i]));
      for (const size_t i : handed_in) named_.erase(i);
      problems_.push_back(
          warplab::format("the group {} handed in different files, as {}, and each counts only for who handed it in",
                          groups_[g].name, listed(who)));
      return;
    }
    for (Member& member : members_[g]) {
      Student& student = member.own ? submissions_[*member.own] : others.emplace_back(std::move(member.student));
      if (!member.own) take_work(student, first);
      student.group = groups_[g].name;
    }
  }

  std::vector<Student>& submissions_;
  const std::vector<Group>& groups_;
  std::vector<std::vector<Member>> members_;
  std::vector<std::vector<size_t>> handed_in_;  ///< Each group's submissions.
  std::set<size_t> named_;                      ///< Submissions under a group's name, which are no student's.
  std::vector<std::string> problems_;
};

}  // namespace

std::vector<Group> read_groups(const fs::path& file) {
  const std::vector<TypedRow> rows = read_table(
      file, {{{"student", "login", "login_id", "username", "email", "id", "user_id", "name", "canvas_user_id"}},
             {{"group", "group_name", "team", "canvas_group_id", "group_id"}},
             {{"canvas_user_id"}, false}});
  std::vector<Student> members;
  for (const TypedRow& row : rows) {
    if (row["group"].empty()) continue;
    Student& member = members.emplace_back(typed_student(row.filled("student")));
    member.group = plain_id(row["group"]);
    if (row["canvas_user_id"].empty()) continue;
    member.platform = Platform::canvas;
    member.id = plain_id(row["canvas_user_id"]);
    member.aliases = {member.name};
  }
  if (members.empty()) throw Error(printable_line(file.string()) + " puts nobody in a group.");
  return groups_among(members);
}

std::vector<Group> groups_among(const std::vector<Student>& students) {
  std::vector<Group> groups;
  std::map<std::string, size_t> by_name;
  for (const Student& student : students) {
    if (student.group.empty()) continue;
    const size_t index = by_name.try_emplace(caseless(student.group), groups.size()).first->second;
    if (index == groups.size()) groups.push_back({.name = student.group});
    groups[index].members.push_back(student);
  }
  return groups;
}

std::vector<std::string> share_among_groups(std::vector<Student>& submissions, const std::vector<Group>& groups,
                                            const std::vector<Student>& known) {
  return Sharing(submissions, groups, known).share();
}

}  // namespace warplab::classroom
