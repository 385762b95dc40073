#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/classroom/downloads/upload.hpp"

namespace warplab::classroom {

enum class Status : uint8_t { graded, missing, error };

std::string_view name_of(Status status);

/// How to recognise a lab's source file.
struct Wanted {
  std::string file;      ///< "transpose.cu"
  std::string function;  ///< "transpose"
  std::string stub;      ///< The text that students start from.
  std::string pick;      ///< If set, the instructor has named the file that counts.
  /// Files of the download that are nobody's. A source that includes one cannot be graded fairly, with it or without.
  std::set<std::string> strays;
};

struct Selection {
  Status status = Status::graded;  ///< `graded` if there is one file to grade.
  std::string path;                ///< Of that file, among the student's.
  std::vector<std::string> notes;  ///< What the instructor should know, or why there is nothing to grade.
  /// The file, and the student's files that it includes, by their names relative to it.
  std::map<std::string, std::string> sources;
};

/// Opens a student's archives and finds the one file to grade. It does not guess: two files that could each be the
/// answer are an error, as is one that cannot be read and might be the answer.
Selection select_source(const std::vector<Upload>& files, const Wanted& wanted);

}  // namespace warplab::classroom
