#include "grader/classroom/exports/similarity.hpp"

#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/names.hpp"
#include "grader/classroom/tables/sheet.hpp"

namespace warplab::classroom {
namespace {

/// Dolos compares files and not folders, so a student's headers go into the one file, ahead of it.
std::string as_one_text(const Job& job, const course::Lab& lab) {
  std::string headers, main;
  for (const auto& [name, bytes] : job.sources()) {
    if (name == lab.header().filename()) continue;
    (name == job.file ? main : headers) += decode_text(bytes).value_or("") + '\n';
  }
  return headers + main;
}

}  // namespace

SimilarityExport similarity_export(const course::Lab& lab, const ClassResult& result) {
  SimilarityExport made;
  // None of the tools takes a .cu file for C++.
  const std::string file = lab.name + ".cpp", stub = stub_of(lab);
  made.bundle.add("base/" + file, stub);
  std::string info =
      csv_line({"filename", "full_name", "id", "ignored"}) + csv_line({"base/" + file, "The stub", "", "true"});
  std::set<std::string> taken, groups;
  for (const Entry& entry : result.entries) {
    if (!entry.job) continue;
    const Student& student = entry.student;
    const std::string text = as_one_text(*entry.job, lab);
    if (trim(text).empty() || trim(text) == trim(stub)) continue;
    if (!student.group.empty() && !groups.insert(student.group + work_of(entry)).second) continue;
    const std::string& name = student.group.empty() ? student.label : student.group;
    // MOSS's client ends a name at a space.
    const std::string folder =
        replace_all(fresh_file_name(replace_all(replace_all(name, ",", ""), " ", "_"), taken), " ", "");
    const std::string path = warplab::format("submissions/{}/{}", folder, file);
    made.bundle.add(path, text);
    info += csv_line({path, printable_line(name), student.group.empty() ? printable_line(student.id) : "", "false"});
    ++made.submissions;
  }
  made.bundle.add("info.csv", info);
  made.bundle.add_templates("similarity", "", {{"LAB", lab.name}});
  return made;
}

}  // namespace warplab::classroom
