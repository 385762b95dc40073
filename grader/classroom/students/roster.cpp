#include "grader/classroom/students/roster.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/platforms.hpp"

namespace warplab::classroom {
namespace {

/// The files below the one folder that holds them all, if there is such a folder.
std::optional<std::vector<Upload>> inside_sole_folder(const std::vector<Upload>& files) {
  const size_t slash = files.empty() ? std::string::npos : files.front().path.find('/');
  if (slash == std::string::npos) return std::nullopt;
  const std::string folder = files.front().path.substr(0, slash + 1);
  std::vector<Upload> inside;
  for (Upload file : files) {
    if (!file.path.starts_with(folder)) return std::nullopt;
    file.path.erase(0, folder.size());
    if (!file.path.empty()) inside.push_back(std::move(file));
  }
  return inside;
}

Roster roster_of(Platform platform, Claim claim) {
  Roster roster{.platform = platform, .students = std::move(claim.students)};
  if (platform != Platform::plain) {
    // Such as work that came by email and was dropped into the folder.
    claim = claim_plain(claim.rest);
    for (Student& stray : claim.students) {
      stray.notes.push_back(warplab::format("not named as {} names files", name_of(platform)));
      roster.students.push_back(std::move(stray));
    }
  }
  for (const Upload& file : claim.rest) roster.unclaimed.push_back(file.path);
  std::vector<Student*> students;
  students.reserve(roster.students.size());
  for (Student& student : roster.students) students.push_back(&student);
  assign_labels(students);
  std::sort(roster.students.begin(), roster.students.end(), by_label);
  return roster;
}

std::optional<Roster> platform_roster(const std::vector<Upload>& files) {
  const std::pair<Platform, Claim (*)(const std::vector<Upload>&)> readers[] = {
      {Platform::gradescope, claim_gradescope},
      {Platform::moodle, claim_moodle},
      {Platform::blackboard, claim_blackboard},
      {Platform::brightspace, claim_brightspace},
      {Platform::canvas, claim_canvas}};
  for (const auto& reader : readers) {
    Claim claim = reader.second(files);
    // One name that happens to fit a pattern does not make a class's worth of others strays.
    if (!claim.students.empty() && claim.students.size() >= claim_plain(claim.rest).students.size()) {
      return roster_of(reader.first, std::move(claim));
    }
  }
  const auto inside = inside_sole_folder(files);
  return inside ? platform_roster(*inside) : std::nullopt;
}

/// Whether these are plainly one student's files: the lab's own file, and no other work.
bool one_students(const std::vector<Upload>& files, std::string_view lab_file) {
  const Claim claim = claim_plain(files);
  return claim.students.size() == 1 && std::any_of(files.begin(), files.end(), [&](const Upload& file) {
           return file.path == lab_file || file.path == "src/" + std::string(lab_file);
         });
}

}  // namespace

std::string_view name_of(Platform platform) {
  switch (platform) {
    case Platform::canvas: return "Canvas";
    case Platform::moodle: return "Moodle";
    case Platform::blackboard: return "Blackboard";
    case Platform::gradescope: return "Gradescope";
    case Platform::brightspace: return "Brightspace";
    case Platform::plain: break;
  }
  return "plain";
}

std::string detail_of(const Student& student) {
  if (!student.id.empty()) return student.id;
  return student.aliases.empty() ? student.email : student.aliases.front();
}

void assign_labels(const std::vector<Student*>& students) {
  std::map<std::string, int> uses;
  for (Student* student : students) {
    if (student->label.empty()) student->label = student->name;
    ++uses[student->label];
  }
  std::set<std::string> taken;
  for (Student* student : students) {
    const std::string detail = detail_of(*student);
    if (uses[student->label] > 1 && !detail.empty()) student->label += " (" + detail + ")";
    const std::string wanted = student->label;
    for (int n = 2; !taken.insert(student->label).second; ++n) student->label = warplab::format("{} #{}", wanted, n);
  }
}

bool by_label(const Student& a, const Student& b) {
  return std::pair(lower_case(a.label), a.label) < std::pair(lower_case(b.label), b.label);
}

Roster make_roster(std::vector<Upload> files, bool wrapped, std::string_view lab_file) {
  if (auto roster = platform_roster(files)) return std::move(*roster);
  while (wrapped) {
    auto inside = inside_sole_folder(files);
    if (!inside || one_students(*inside, lab_file)) break;
    files = std::move(*inside);
  }
  return roster_of(Platform::plain, claim_plain(files));
}

}  // namespace warplab::classroom
