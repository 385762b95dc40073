#include "grader/report/sources.hpp"

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::report {
namespace {

constexpr size_t kLongestLine = 400;

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

void Sources::add(const std::string& name, const std::string& text, const std::string& main_path) {
  File file{.name = name, .label = printable_line(files_.empty() ? base_name(main_path) : name)};
  for (const std::string& line : split_lines(text)) {
    file.lines.push_back(replace_all(printable(shortened(line, kLongestLine)), "\t", "    "));
  }
  files_.push_back(std::move(file));
}

const Sources::File* Sources::find(const std::string& name) const {
  for (const File& file : files_) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

bool Sources::in_main_file(const device::SourceLine& where) const {
  return where.line > 0 && (where.file.empty() || files_.empty() || where.file == files_.front().name);
}

std::string Sources::label(const std::string& name) const {
  if (name.empty() && !files_.empty()) return files_.front().label;
  const File* file = find(name);
  return file ? file->label : printable_line(base_name(name));
}

std::string Sources::place(const device::SourceLine& where) const {
  return where.line > 0 ? warplab::format("{}:{}", label(where.file), where.line) : "";
}

std::string Sources::quote(const device::SourceLine& where) const {
  const File* file = where.file.empty() && !files_.empty() ? &files_.front() : find(where.file);
  if (!file || where.line < 1 || static_cast<size_t>(where.line) > file->lines.size()) return "";
  return std::string(trim(file->lines[where.line - 1]));
}

}  // namespace warplab::report
