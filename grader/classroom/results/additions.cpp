#include "grader/classroom/results/additions.hpp"

#include <algorithm>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/directory.hpp"

namespace warplab::classroom {
namespace {

bool took_the_place_of(const Entry& added, const Entry& other) {
  return added.replaced && std::count(added.replaced->begin(), added.replaced->end(), work_of(other)) > 0;
}

/// `entry` gets the file of `from`, and stays the same student.
void take_file(Entry& entry, Entry from) {
  Student student = std::move(entry.student);
  // A download's own naming is better than a file name or a gradebook's line.
  if (from.student.platform != Platform::plain && !from.student.id.empty() &&
      (entry.absent || student.platform == Platform::plain)) {
    if (from.student.aliases.empty()) from.student.aliases = student.aliases;
    student = from.student;
  }
  student.notes = from.student.notes;
  if (!from.student.group.empty()) student.group = from.student.group;
  if (!from.student.return_prefix.empty()) student.return_prefix = from.student.return_prefix;
  // A file that does not say when it came stands in for the one before it.
  if (from.student.handed_in || from.student.late || !from.student.return_prefix.empty()) {
    student.late = from.student.late;
    student.handed_in = from.student.handed_in;
  }
  entry = std::move(from);
  entry.student = std::move(student);
}

}  // namespace

PassedOver add_to_class(std::vector<Entry>& entries, std::vector<Entry> incoming) {
  const Directory directory(students_of(entries));
  PassedOver passed_over;
  std::set<size_t> changed;
  for (Entry& added : incoming) {
    const std::string who = described(added.student);
    const std::vector<size_t> found = directory.find(added.student);
    if (found.size() > 1) {
      throw Error(printable_line(warplab::format(
          "{} could be '{}' or '{}'. Nothing was added. Add that file by itself, with one of those as --student.", who,
          described(entries[found[0]].student), described(entries[found[1]].student))));
    }
    added.replaced.emplace();
    if (found.empty()) {
      entries.push_back(std::move(added));
      continue;
    }
    Entry& entry = entries[found[0]];
    if (!changed.insert(found[0]).second) {
      throw Error(printable_line("Two of these submissions are for " + entry.student.label + ". Nothing was added."));
    }
    if (entry.job && !added.job) {
      passed_over.unusable.push_back(
          warplab::format("{} keeps the earlier file: {}", entry.student.label, added.note()));
    } else if (!added.student.return_prefix.empty() && took_the_place_of(entry, added)) {
      passed_over.outdated.push_back(entry.student.label + " keeps the file that was added in place of this one");
    } else if (entry.job && work_of(entry) == work_of(added)) {
      if (added.student.handed_in && added.student.return_prefix.empty()) {
        entry.student.handed_in = added.student.handed_in;
      }
    } else {
      if (entry.replaced) added.replaced = entry.replaced;
      if (entry.job) added.replaced->push_back(work_of(entry));
      take_file(entry, std::move(added));
    }
  }
  return passed_over;
}

PassedOver keep_additions(std::vector<Entry>& entries, const std::vector<Entry>& before) {
  const Directory directory(students_of(entries));
  PassedOver passed_over;
  for (const Entry& added : before) {
    if (!added.replaced || !added.job) continue;
    const std::vector<size_t> found = directory.find(added.student);
    if (found.size() != 1) {
      entries.push_back(added);
    } else if (Entry& entry = entries[found[0]]; !entry.job || took_the_place_of(added, entry)) {
      take_file(entry, added);
    } else if (work_of(entry) != work_of(added)) {
      passed_over.outdated.push_back(entry.student.label +
                                     " has a new file in the download, which replaces the one you added");
    } else {
      entry.replaced = added.replaced;
      if (!entry.student.handed_in) entry.student.handed_in = added.student.handed_in;
    }
  }
  return passed_over;
}

}  // namespace warplab::classroom
