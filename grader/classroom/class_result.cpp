#include "grader/classroom/class_result.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace warplab::classroom {

size_t ClassResult::count(Status status) const {
  return std::count_if(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.status == status; });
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

void collect(Entry& entry) {
  if (!entry.job) return;
  entry.verdict = entry.job->verdict();
  if (entry.verdict) return;
  entry.status = Status::error;
  entry.our_fault = true;
  std::string why = read_file_if_present(entry.job->error()).value_or("the check left no result");
  if (why.ends_with('.')) why.pop_back();
  entry.student.notes.insert(entry.student.notes.begin(), shortened(replace_all(why, "\n", " "), 600));
}

std::string stub_of(const course::Lab& lab) {
  const std::string bytes = read_file(lab.stub());
  return decode_text(bytes).value_or(bytes);
}

Wanted wanted_for(const course::Lab& lab) {
  return {.file = lab.source().filename(), .function = lab.function, .stub = stub_of(lab)};
}

}  // namespace warplab::classroom
