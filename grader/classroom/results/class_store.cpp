#include "grader/classroom/results/class_store.hpp"

#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::classroom {

NLOHMANN_JSON_SERIALIZE_ENUM(Platform, {{Platform::plain, "plain"},
                                        {Platform::canvas, "canvas"},
                                        {Platform::moodle, "moodle"},
                                        {Platform::blackboard, "blackboard"},
                                        {Platform::gradescope, "gradescope"},
                                        {Platform::brightspace, "brightspace"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Status,
                             {{Status::error, "error"}, {Status::graded, "graded"}, {Status::missing, "missing"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, label, name, id, email, platform, aliases, listed_name, group, is_group,
                                   late, notes, return_prefix)

namespace {

constexpr int kClassFormat = 1;

nlohmann::json stored_entry(const Entry& entry) {
  nlohmann::json stored{{"student", entry.student},   {"status", entry.status},
                        {"path", entry.path},         {"absent", entry.absent},
                        {"feedback", entry.feedback}, {"max_score", entry.mark.max_score},
                        {"late", entry.mark.late},    {"question", entry.mark.question}};
  if (entry.student.handed_in) stored["handed_in"] = entry.student.handed_in->text();
  if (entry.job) stored["job"] = {{"key", entry.job->folder.filename().string()}, {"file", entry.job->file}};
  if (entry.replaced) stored["replaced"] = *entry.replaced;
  if (entry.mark.score) stored["score"] = *entry.mark.score;
  stored["adjustments"] = nlohmann::json::array();
  for (const Adjustment& step : entry.mark.adjustments) {
    stored["adjustments"].push_back({{"kind", step.kind}, {"text", step.text}, {"after", step.after}});
    if (step.before) stored["adjustments"].back()["before"] = *step.before;
  }
  return stored;
}

Entry entry_from(const nlohmann::json& stored, const fs::path& jobs) {
  Entry entry{
      .student = stored.at("student"),
      .status = stored.at("status"),
      .path = stored.at("path"),
      .absent = stored.at("absent"),
      .mark = {.max_score = stored.at("max_score"), .late = stored.at("late"), .question = stored.at("question")},
      .feedback = stored.at("feedback")};
  if (stored.contains("handed_in")) entry.student.handed_in = moment_in(stored["handed_in"].get<std::string>());
  if (stored.contains("job")) {
    entry.job = Job{.folder = jobs / stored["job"].at("key").get<std::string>(), .file = stored["job"].at("file")};
    collect(entry);
  }
  if (stored.contains("replaced")) entry.replaced = stored["replaced"].get<std::vector<std::string>>();
  if (stored.contains("score")) entry.mark.score = stored["score"].get<double>();
  for (const nlohmann::json& step : stored.at("adjustments")) {
    entry.mark.adjustments.push_back({.kind = step.at("kind"), .text = step.at("text"), .after = step.at("after")});
    if (step.contains("before")) entry.mark.adjustments.back().before = step["before"].get<double>();
  }
  return entry;
}

}  // namespace

fs::path record_in(const fs::path& out) { return out / "work" / "class.json"; }

void save_class(const ClassResult& result, const fs::path& out) {
  nlohmann::json checks = nlohmann::json::array(), entries = nlohmann::json::array();
  for (const course::Check& check : result.lab.checks) checks.push_back({{"id", check.id}, {"points", check.points}});
  for (const Entry& entry : result.entries) entries.push_back(stored_entry(entry));
  const nlohmann::json record{{"format", kClassFormat}, {"lab", result.lab.name},  {"title", result.lab.title},
                              {"checks", checks},       {"column", result.column}, {"unclaimed", result.unclaimed},
                              {"entries", entries}};
  write_file(record_in(out), record.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

std::optional<ClassResult> load_class(const fs::path& out) try {
  if (!present(record_in(out))) {
    return present(out / "grades.csv") && present(out / "work") ? std::optional(class_from_reports(out)) : std::nullopt;
  }
  const nlohmann::json record = nlohmann::json::parse(read_file(record_in(out)));
  if (record.at("format") != kClassFormat) {
    throw Error(printable_line(out.string()) + " was graded by a later warplab. Upgrade, or choose another folder.");
  }
  ClassResult result{.lab = {.name = record.at("lab"), .title = record.at("title")},
                     .unclaimed = record.at("unclaimed"),
                     .column = record.at("column")};
  for (const nlohmann::json& check : record.at("checks")) {
    result.lab.checks.push_back({.id = check.at("id"), .points = check.at("points")});
  }
  const fs::path jobs = fs::absolute(out / "work" / "jobs");
  for (const nlohmann::json& stored : record.at("entries")) result.entries.push_back(entry_from(stored, jobs));
  return result;
} catch (const nlohmann::json::exception& error) {
  throw Error(printable_line(warplab::format(
      "{} is damaged ({}). Delete it and grades.csv, grade the download again, and add what you had added.",
      record_in(out).string(), error.what())));
}

}  // namespace warplab::classroom
