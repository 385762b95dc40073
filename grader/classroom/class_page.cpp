#include <algorithm>
#include <map>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/class_files.hpp"
#include "grader/report/page.hpp"
#include "grader/report/words.hpp"

namespace warplab::classroom {
namespace {

using report::escaped;

/// The entries that have a verdict.
struct Graded {
  const Entry* entry;
  const Verdict* verdict;
};

std::string link_to(const Entry& entry) {
  std::string name = "<bdi>" + escaped(entry.student.label) + "</bdi>";
  if (entry.feedback.empty()) return name;
  return warplab::format("<a href=\"feedback/{}.html\">{}</a>", report::percent_encoded(entry.feedback), name);
}

std::string table(const std::string& header, const std::string& rows) {
  return "<div class=\"scroll\"><table><thead><tr>" + header + "</tr></thead><tbody>" + rows + "</tbody></table></div>";
}

std::string share_cells(size_t part, size_t whole) {
  const double share = static_cast<double>(part) / static_cast<double>(whole);
  return warplab::format("<td class=\"number\">{}</td><td class=\"number\">{}</td><td>{}</td>", part,
                         escaped(report::percent(share)), report::bar(share).markup);
}

std::string share_header(std::string_view counted) {
  return warplab::format("<th class=\"number\">{}</th><th class=\"number\">Share</th><td></td>", counted);
}

std::string attention(const ClassResult& result) {
  std::string rows;
  for (const Status status : {Status::error, Status::missing}) {
    for (const Entry& entry : result.entries) {
      if (entry.status != status) continue;
      rows += warplab::format("<tr><td>{}</td><td class=\"{}\">{}</td><td>{}</td></tr>", link_to(entry),
                              status == Status::error ? "bad" : "warning", name_of(status),
                              escaped(join(entry.student.notes, "; ")));
    }
  }
  std::string html =
      rows.empty() ? "" : "<h2>Without a score</h2>" + table("<th>Student</th><th>Status</th><th>Why</th>", rows);
  if (result.unclaimed.empty()) return html;
  return html + "<p>Files that are nobody's work: " + escaped(list_of(result.unclaimed, 100)) + ".</p>";
}

std::string scores(const std::vector<Graded>& graded) {
  std::vector<int> all;
  std::map<int, size_t, std::greater<>> counts;
  double sum = 0;
  for (const Graded& one : graded) {
    all.push_back(one.verdict->score);
    ++counts[one.verdict->score];
    sum += one.verdict->score;
  }
  std::sort(all.begin(), all.end());
  std::string rows;
  for (const auto& [score, count] : counts) {
    rows += warplab::format("<tr><td class=\"number\">{}</td>{}</tr>", score, share_cells(count, all.size()));
  }
  return warplab::format("<h2>Scores</h2><p>Median {}, mean {:.1f}, out of {}.</p>",
                         (all[all.size() / 2] + all[(all.size() - 1) / 2]) / 2.0, sum / static_cast<double>(all.size()),
                         graded[0].verdict->max_score) +
         table("<th class=\"number\">Score</th>" + share_header("Students"), rows);
}

/// A check can pass and earn nothing: a kernel with no shared memory has no bank conflicts.
std::string pass_rates(const course::Lab& lab, const std::vector<Graded>& graded) {
  std::map<std::string, size_t> passed, earned;
  for (const Graded& one : graded) {
    for (const Verdict::Check& check : one.verdict->checks) {
      passed[check.id] += check.status == "pass" ? 1 : 0;
      earned[check.id] += check.earned() ? 1 : 0;
    }
  }
  std::string rows;
  for (const course::Check& check : lab.checks) {
    rows +=
        warplab::format("<tr><td><code>{}</code></td><td class=\"number\">{}</td>{}<td class=\"number\">{}</td></tr>",
                        escaped(check.id), check.points, share_cells(passed[check.id], graded.size()),
                        check.points > 0 ? std::to_string(earned[check.id]) : "");
  }
  return "<h2>Pass rate of each check</h2>" +
         table("<th>Check</th><th class=\"number\">Points</th>" + share_header("Passed") +
                   "<th class=\"number\">Earned the points</th>",
               rows);
}

std::string diagnoses(const std::vector<Graded>& graded) {
  struct Tally {
    std::string check, pattern, example;
    size_t students = 0;
  };
  std::map<std::pair<std::string, std::string>, Tally> tallies;
  for (const Graded& one : graded) {
    for (const Verdict::Check& check : one.verdict->checks) {
      if (check.status != "fail") continue;
      std::set<std::string> patterns(check.diagnoses.begin(), check.diagnoses.end());
      if (patterns.empty()) patterns.insert(check.id == course::kBuild ? "Does not build" : "Other");
      for (const std::string& pattern : patterns) {
        const std::string example = link_to(*one.entry) + ": " + escaped(shortened(check.message, 200));
        ++tallies.try_emplace({check.id, pattern}, Tally{check.id, pattern, example}).first->second.students;
      }
    }
  }
  std::vector<Tally> ranked;
  ranked.reserve(tallies.size());
  for (const auto& entry : tallies) ranked.push_back(entry.second);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const Tally& a, const Tally& b) { return a.students > b.students; });
  ranked.resize(std::min<size_t>(ranked.size(), 12));
  std::string rows;
  for (const Tally& tally : ranked) {
    rows += warplab::format("<tr><td class=\"number\">{}</td><td><code>{}</code></td><td>{}</td><td>{}</td></tr>",
                            tally.students, escaped(tally.check), escaped(tally.pattern), tally.example);
  }
  return "<h2>Commonest diagnoses</h2>" +
         (rows.empty()
              ? "<p>No check failed.</p>"
              : table("<th class=\"number\">Students</th><th>Check</th><th>Diagnosis</th><th>An example</th>", rows));
}

std::string same_ptx(const std::vector<Graded>& graded) {
  std::map<std::string, std::vector<Graded>> by_hash;
  for (const Graded& one : graded) {
    if (!one.verdict->ptx_hash.empty()) by_hash[one.verdict->ptx_hash].push_back(one);
  }
  std::vector<std::vector<Graded>> groups;
  for (const auto& entry : by_hash) {
    if (entry.second.size() > 1) groups.push_back(entry.second);
  }
  std::stable_sort(groups.begin(), groups.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
  std::string rows;
  for (const auto& group : groups) {
    std::vector<std::string> links;
    std::set<std::string> texts, scores;
    for (const Graded& one : group) {
      links.push_back(link_to(*one.entry));
      texts.insert(one.verdict->source_hash);
      scores.insert(std::to_string(one.verdict->score));
    }
    rows += warplab::format(
        "<tr><td class=\"number\">{}</td><td class=\"number\">{}</td><td class=\"number\">{}</td><td>{}</td></tr>",
        group.size(), texts.size(), join({scores.begin(), scores.end()}, ", "), join(links, ", "));
  }
  return "<h2>Submissions with the same PTX</h2>"
         "<p>The kernels in each group compile to the same instructions once names, comments and layout are set aside. "
         "That is a lead, not evidence: these kernels are short and the handout leads everyone the same way, so honest "
         "work often comes out alike, as do untouched stubs. A large group is usually just the obvious answer. Small "
         "groups come first, as one that shares an unusual mistake says the most.</p>" +
         (rows.empty() ? "<p>No two submissions are alike.</p>"
                       : table("<th class=\"number\">Students</th><th class=\"number\">Different texts</th>"
                               "<th class=\"number\">Score</th><th>Who</th>",
                               rows));
}

std::string students(const ClassResult& result) {
  std::string rows;
  for (const Entry& entry : result.entries) {
    std::vector<std::string> failed, notes = entry.student.notes;
    if (entry.student.late) notes.insert(notes.begin(), "late");
    if (entry.verdict) failed = entry.verdict->failed();
    for (std::string& id : failed) id = warplab::format("<code>{}</code>", escaped(id));
    rows += warplab::format("<tr><td>{}</td><td class=\"number\">{}</td><td>{}</td><td>{}</td></tr>", link_to(entry),
                            entry.verdict ? std::to_string(entry.verdict->score) : std::string(name_of(entry.status)),
                            join(failed, ", "), escaped(join(notes, "; ")));
  }
  return "<h2>Students</h2>" +
         table("<th>Student</th><th class=\"number\">Score</th><th>Failed</th><th>Notes</th>", rows);
}

}  // namespace

std::string class_page(const ClassResult& result) {
  std::vector<Graded> graded;
  for (const Entry& entry : result.entries) {
    if (entry.verdict) graded.push_back({&entry, &*entry.verdict});
  }
  const std::string title = result.lab.name + ": class results";
  std::string body = warplab::format("<h1>{}</h1><p class=\"lead\">{}: {} graded, {} missing, {}.</p>", escaped(title),
                                     counted(result.entries.size(), "student"), graded.size(),
                                     result.count(Status::missing), counted(result.count(Status::error), "error"));
  body += attention(result);
  if (!graded.empty()) body += scores(graded) + pass_rates(result.lab, graded) + diagnoses(graded) + same_ptx(graded);
  body += students(result);
  if (!graded.empty()) {
    const Verdict& any = *graded[0].verdict;
    // A file with a hazard never reaches the GPU, so one result does not speak for the class.
    const bool on_gpu =
        std::any_of(graded.begin(), graded.end(), [](const Graded& one) { return one.verdict->backend == "gpu"; });
    body += warplab::format("<p class=\"faint\">warplab {}, nvcc {}, {} back end.</p>", escaped(any.warplab_version),
                            escaped(any.nvcc_version), on_gpu ? "gpu" : "emulator");
  }
  return report::page(title, report::Html{body}, "class.css");
}

}  // namespace warplab::classroom
