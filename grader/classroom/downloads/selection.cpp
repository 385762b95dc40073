#include "grader/classroom/downloads/selection.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "common/files.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/archive.hpp"

namespace warplab::classroom {
namespace {

constexpr int kDeepestArchive = 4;
constexpr size_t kMostIncludedBytes = 32 << 20;

/// Each archive is replaced by its files, as if it were a folder.
void expand(const Upload& file, int depth, const fs::path& scratch, Allowance& allowance, std::vector<Upload>& into) {
  if (kind_of(file.path) != FileKind::archive || file.content.empty()) {
    into.push_back(file);
    return;
  }
  Listing inner = depth < kDeepestArchive ? unpack(file.content, scratch, allowance)
                                          : Listing{.problem = "lies inside too many other archives"};
  if (!inner.problem.empty()) {
    into.push_back({.path = file.path, .problem = inner.problem, .attempt = file.attempt});
    return;
  }
  if (inner.files.empty()) into.push_back({.path = file.path + " (empty)"});
  for (Upload& member : inner.files) {
    member.path = file.path + '/' + member.path;
    member.attempt = file.attempt;
    expand(member, depth + 1, scratch, allowance, into);
  }
}

/// Drops each file that was uploaded again under the same name.
std::vector<Upload> latest_only(const std::vector<Upload>& files, std::vector<std::string>& notes) {
  std::map<std::string, std::set<uint64_t>> attempts;
  for (const Upload& file : files) attempts[file.path].insert(file.attempt);
  std::vector<Upload> latest;
  for (const Upload& file : files) {
    const std::set<uint64_t>& all = attempts[file.path];
    if (file.attempt != *all.rbegin()) continue;
    if (all.size() > 1) notes.push_back(warplab::format("the latest of {} uploads of {}", all.size(), file.path));
    latest.push_back(file);
  }
  return latest;
}

/// A file that is not text is still graded, for the message that says so.
std::string text_of(const std::string& bytes) { return decode_text(bytes).value_or(bytes); }

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Whether `name(...) {` occurs. That only tells files apart: the compiler has the last word.
bool defines(const std::string& text, const std::string& name) {
  for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    if (at > 0 && is_word(text[at - 1])) continue;
    const size_t open = text.find_first_not_of(" \t\r\n", at + name.size());
    if (open == std::string::npos || text[open] != '(') continue;
    const std::string_view after = std::string_view(text).substr(open, 2000);
    const size_t end = after.find_first_of(";{");
    if (end != std::string::npos && after[end] == '{') return true;
  }
  return false;
}

std::string without_space(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  return text;
}

struct Candidate {
  const Upload* file = nullptr;
  std::string digest;
  bool defines_function = false;
  bool is_stub = false;
};

/// Keeps those that pass, unless none does.
template <class Test>
void prefer(std::vector<Candidate>& candidates, Test test) {
  if (std::any_of(candidates.begin(), candidates.end(), test)) {
    std::erase_if(candidates, [&](const Candidate& candidate) { return !test(candidate); });
  }
}

std::vector<std::string> paths_of(const std::vector<Candidate>& candidates) {
  std::vector<std::string> paths;
  paths.reserve(candidates.size());
  for (const Candidate& candidate : candidates) paths.push_back(candidate.file->path);
  return paths;
}

/// The names in `#include "..."` and `#include <...>`.
std::vector<std::string> included_names(const std::string& text) {
  std::vector<std::string> names;
  for (const auto& raw : split(text, '\n')) {
    const std::string line = without_space(std::string(raw));
    if (!line.starts_with("#include\"") && !line.starts_with("#include<")) continue;
    const size_t open = raw.find_first_of("\"<");
    names.emplace_back(raw.substr(open + 1, raw.find_first_of("\">", open + 1) - open - 1));
  }
  return names;
}

/// The file and whatever it includes from its own folder or below.
std::map<std::string, std::string> gather(const Upload& main, const std::vector<Upload>& files) {
  const std::string root = folder_of(main.path);
  std::map<std::string, const Upload*> beside;
  for (const Upload& file : files) {
    if (file.path.starts_with(root) && !file.content.empty()) beside[file.path.substr(root.size())] = &file;
  }
  std::map<std::string, std::string> sources{{file_name(main.path), read_file(main.content)}};
  size_t total = 0;
  for (std::vector<std::string> pending{file_name(main.path)}; !pending.empty();) {
    const std::string current = pending.back();
    pending.pop_back();
    for (const std::string& name : included_names(text_of(sources[current]))) {
      for (const std::string& base : {folder_of(current), std::string()}) {
        const std::string path = fs::path(base + name).lexically_normal().string();
        const auto found = beside.find(path);
        if (found == beside.end() || sources.contains(path) || total > kMostIncludedBytes) continue;
        sources[path] = read_file(found->second->content);
        total += sources[path].size();
        pending.push_back(path);
      }
    }
  }
  return sources;
}

/// What the sources include and lack, and that lies loose in the download.
std::vector<std::string> strays_needed(const std::map<std::string, std::string>& sources, const Wanted& wanted) {
  std::set<std::string> needed;
  for (const auto& source : sources) {
    for (const std::string& name : included_names(text_of(source.second))) {
      const bool own = sources.contains(name) || sources.contains(folder_of(source.first) + name);
      if (!own && wanted.strays.contains(name)) needed.insert(name);
    }
  }
  return {needed.begin(), needed.end()};
}

std::vector<Candidate> find_candidates(const std::vector<Upload>& files, const Wanted& wanted) {
  const std::string stub = without_space(wanted.stub);
  // A whole path must not also match the end of another, or "lab.cu" could never be picked over "old/lab.cu".
  const bool whole_path =
      std::any_of(files.begin(), files.end(), [&](const Upload& f) { return f.path == wanted.pick; });
  std::vector<Candidate> candidates;
  for (const Upload& file : files) {
    if (file.content.empty()) continue;
    const std::string text = text_of(read_file(file.content));
    const Candidate candidate{&file, sha256(text), defines(text, wanted.function), without_space(text) == stub};
    const bool picked = whole_path ? file.path == wanted.pick : file.path.ends_with('/' + wanted.pick);
    const bool plausible = kind_of(file.path) == FileKind::cuda || candidate.defines_function;
    if (wanted.pick.empty() ? plausible : picked) candidates.push_back(candidate);
  }
  return candidates;
}

/// `warplab init --solutions` writes solutions/LAB/ into a student's folder, and they may hand in the whole folder.
/// Its answers.md tells it from a folder of the student's own with that name.
void set_solutions_aside(std::vector<Upload>& files, const Wanted& wanted, std::vector<std::string>& notes) {
  const std::string mark = "/solutions/" + stem_of(wanted.file) + "/answers.md";
  std::vector<std::string> folders;
  for (const Upload& file : files) {
    if (('/' + file.path).ends_with(mark)) folders.push_back(folder_of(file.path));
  }
  for (const std::string& folder : folders) {
    std::erase_if(files, [&](const Upload& file) { return file.path.starts_with(folder); });
    notes.push_back("passed over the lab's own solutions, in " + folder);
  }
}

/// Narrows by what a file is, never by which looks better.
void narrow(std::vector<Candidate>& candidates, const std::vector<Upload>& files, const Wanted& wanted,
            std::vector<std::string>& notes) {
  const auto is_named = [&](const Candidate& c) {
    return lower_case(file_name(c.file->path)) == lower_case(wanted.file);
  };
  // The lab's own file may leave the function to a file that it includes.
  for (Candidate& candidate : candidates) {
    if (candidate.defines_function || !is_named(candidate) || candidates.size() > 100) continue;
    for (const auto& source : gather(*candidate.file, files)) {
      candidate.defines_function |= defines(text_of(source.second), wanted.function);
    }
  }
  const bool had_named = std::any_of(candidates.begin(), candidates.end(), is_named);
  // It comes with the lab, and may well define the function.
  prefer(candidates, [](const Candidate& c) { return file_name(c.file->path) != "puzzle.cu"; });
  prefer(candidates, [](const Candidate& c) { return c.defines_function; });
  prefer(candidates, [](const Candidate& c) { return !c.is_stub; });
  prefer(candidates, [](const Candidate& c) { return kind_of(c.file->path) == FileKind::cuda; });
  if (had_named && std::none_of(candidates.begin(), candidates.end(), is_named)) {
    notes.push_back(warplab::format("{} is the stub or does not define {}", wanted.file, wanted.function));
  }

  // The name that the lab asks for settles it, unless something else came later.
  uint64_t last = 0;
  for (const Candidate& candidate : candidates) last = std::max(last, candidate.file->attempt);
  std::vector<std::string> others = paths_of(candidates);
  prefer(candidates, [&](const Candidate& c) { return is_named(c) && c.file->attempt == last; });
  for (const Candidate& kept : candidates) std::erase(others, kept.file->path);
  if (!others.empty()) notes.push_back(warplab::format("graded {}, not {}", wanted.file, list_of(others)));

  // Copies are one answer, if they also include the same things.
  const auto same = [&](const Candidate& c) { return c.digest == candidates.front().digest; };
  if (candidates.size() < 2 || !std::all_of(candidates.begin(), candidates.end(), same)) return;
  const auto includes = [&](const Candidate& c) {
    auto sources = gather(*c.file, files);
    sources.erase(file_name(c.file->path));
    return sources;
  };
  const auto first = includes(candidates.front());
  if (std::all_of(candidates.begin(), candidates.end(), [&](const Candidate& c) { return includes(c) == first; })) {
    candidates.resize(1);
  }
}

}  // namespace

std::string_view name_of(Status status) {
  switch (status) {
    case Status::graded: return "graded";
    case Status::missing: return "missing";
    case Status::error: break;
  }
  return "error";
}

Selection select_source(const std::vector<Upload>& uploads, const Wanted& wanted) {
  Selection selection;
  const auto give_up = [&](Status status, std::string why) {
    selection.status = status;
    selection.notes.insert(selection.notes.begin(), std::move(why));
    return selection;
  };

  const ScratchDirectory scratch;
  Allowance allowance = kStudentAllowance;
  std::vector<Upload> files;
  for (const Upload& file : latest_only(uploads, selection.notes)) expand(file, 0, scratch.path(), allowance, files);
  if (wanted.pick.empty()) set_solutions_aside(files, wanted, selection.notes);

  std::vector<Candidate> candidates = find_candidates(files, wanted);
  narrow(candidates, files, wanted, selection.notes);
  if (candidates.size() > 1) {
    return give_up(Status::error, warplab::format("cannot tell which file counts: {}", list_of(paths_of(candidates))));
  }

  std::vector<std::string> names, unreadable;
  bool in_doubt = false;
  for (const Upload& file : files) {
    if (!file.path.ends_with('/')) names.push_back(file.path);
    if (file.problem.empty()) continue;
    unreadable.emplace_back(trim(file.path + ' ' + file.problem));
    const bool could_be_it = kind_of(file.path) == FileKind::cuda || kind_of(file.path) == FileKind::archive;
    const bool outranked = !candidates.empty() && !candidates[0].is_stub &&
                           candidates[0].file->attempt >= file.attempt &&
                           lower_case(file_name(candidates[0].file->path)) == lower_case(wanted.file);
    in_doubt |= candidates.empty() || (could_be_it && !outranked && wanted.pick.empty());
  }
  if (in_doubt) return give_up(Status::error, list_of(unreadable));
  if (!unreadable.empty()) selection.notes.push_back(list_of(unreadable));
  if (candidates.empty() && !wanted.pick.empty()) {
    return give_up(Status::error, warplab::format("--pick names {}, which is not a source file among: {}", wanted.pick,
                                                  list_of(names)));
  }
  if (candidates.empty()) {
    return give_up(Status::missing, names.empty() ? "no files" : "no CUDA source among: " + list_of(names));
  }
  selection.path = candidates[0].file->path;
  selection.sources = gather(*candidates[0].file, files);
  if (const std::vector<std::string> loose = strays_needed(selection.sources, wanted); !loose.empty()) {
    return give_up(
        Status::error,
        warplab::format(
            "includes {}, which no student is known to own: if it is theirs, put it in a folder with their file",
            list_of(loose)));
  }
  if (candidates[0].is_stub) selection.notes.emplace_back("the stub, unchanged");
  return selection;
}

}  // namespace warplab::classroom
