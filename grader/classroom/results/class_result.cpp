#include "grader/classroom/results/class_result.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"

namespace warplab::classroom {

Status Entry::outcome() const {
  if (mark.score) return Status::graded;
  return status == Status::missing ? Status::missing : Status::error;
}

std::string Entry::note() const {
  std::vector<std::string> all{failure, mark.question};
  all.insert(all.end(), student.notes.begin(), student.notes.end());
  all.insert(all.end(), remarks.begin(), remarks.end());
  std::erase(all, "");
  return join(all, "; ");
}

size_t ClassResult::count(Status outcome) const {
  return std::count_if(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.outcome() == outcome; });
}

std::vector<Student> students_of(const std::vector<Entry>& entries) {
  std::vector<Student> students;
  students.reserve(entries.size());
  for (const Entry& entry : entries) students.push_back(entry.student);
  return students;
}

void put_in_order(std::vector<Entry>& entries) {
  std::vector<Student*> students;
  students.reserve(entries.size());
  for (Entry& entry : entries) students.push_back(&entry.student);
  assign_labels(students);
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return by_label(a.student, b.student); });
}

std::string work_of(const Entry& entry) {
  if (!entry.job || !present(entry.job->folder / "source" / entry.job->file)) return "";
  const std::map<std::string, std::string> sources = entry.job->sources();
  std::vector<std::string_view> parts{sources.at(entry.job->file)};
  for (const auto& [name, bytes] : sources) {
    if (name != entry.job->file) parts.insert(parts.end(), {name, bytes});
  }
  return sha256_of_parts(parts);
}

Entry prepare_entry(Student student, const Wanted& wanted, const fs::path& store, const Marking& marking) {
  Entry entry{.student = std::move(student)};
  std::vector<std::string>& notes = entry.student.notes;
  try {
    Selection selection = select_source(entry.student.files, wanted);
    entry.status = selection.status;
    entry.path = selection.path;
    notes.insert(notes.begin(), selection.notes.begin(), selection.notes.end());
    if (selection.status != Status::graded) return entry;

    std::string file = file_name(selection.path);
    if (!file.ends_with(".cu") || file.size() > 200) {
      auto node = selection.sources.extract(file);
      file = wanted.file;
      selection.sources[file] = std::move(node.mapped());
    }
    entry.job = prepare_job(store, marking, file, selection.sources);
  } catch (const std::exception& error) {
    entry.status = Status::error;
    entry.our_fault = true;
    notes.insert(notes.begin(), error.what());
  }
  return entry;
}

void prepare_again(Entry& entry, const fs::path& store, const Marking& marking) {
  if (!entry.job) return;
  try {
    entry.job = prepare_job(store, marking, entry.job->file, entry.job->sources());
  } catch (const Error& error) {
    throw Error(printable_line("The file that was graded for " + entry.student.label + " is gone (" + error.what() +
                               "). Grade the download again."));
  }
  entry.verdict.reset();
}

void collect(Entry& entry) {
  if (!entry.job) return;
  entry.verdict = entry.job->verdict();
  entry.status = Status::graded;
  entry.our_fault = false;
  entry.failure.clear();
  if (entry.verdict) return;
  entry.status = Status::error;
  entry.our_fault = true;
  std::string why = read_file_if_present(entry.job->error()).value_or("the check left no result");
  if (why.ends_with('.')) why.pop_back();
  entry.failure = shortened(replace_all(why, "\n", " "), 600);
}

std::string stub_of(const course::Lab& lab) {
  const std::string bytes = read_file(lab.stub());
  return decode_text(bytes).value_or(bytes);
}

Wanted wanted_for(const course::Lab& lab) {
  return {.file = lab.source().filename(), .function = lab.function, .stub = stub_of(lab)};
}

}  // namespace warplab::classroom
