#include "grader/classroom/jobs/verdict.hpp"

#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::classroom {
namespace {

using nlohmann::json;

std::string text(const json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return "";
  return found->is_string() ? found->get<std::string>() : found->dump();
}

Verdict::Check parse_check(const json& entry) {
  Verdict::Check check{.id = entry.at("id"),
                       .status = entry.at("status"),
                       .points = entry.at("points"),
                       .max_points = entry.at("max_points"),
                       .message = shortened(text(entry, "message"), 1000)};
  if (const std::string withheld = text(entry, "withheld"); !withheld.empty()) check.message += " (" + withheld + ")";
  if (entry.contains("line") && entry["line"].is_number()) check.line = entry["line"];
  for (const json& diagnosis : entry.value("diagnoses", json::array())) {
    check.diagnoses.push_back(diagnosis.at("title"));
  }
  return check;
}

}  // namespace

std::vector<std::string> Verdict::failed() const {
  std::vector<std::string> ids;
  for (const Check& check : checks) {
    if (check.status == "fail") ids.push_back(check.id);
  }
  return ids;
}

Verdict parse_verdict(std::string_view document) try {
  const json result = json::parse(document);
  Verdict verdict{.score = result.at("score"),
                  .max_score = result.at("max_score"),
                  .file = text(result, "file"),
                  .backend = result.at("backend"),
                  .seed = text(result, "seed"),
                  .source_hash = text(result, "source_hash"),
                  .lab_hash = text(result, "lab_hash"),
                  .ptx_hash = text(result, "ptx_hash"),
                  .warplab_version = text(result, "warplab_version"),
                  .nvcc_version = text(result, "nvcc_version")};
  for (const json& entry : result.at("checks")) verdict.checks.push_back(parse_check(entry));
  return verdict;
} catch (const json::exception& error) {
  throw Error(warplab::format("the result cannot be read: {}", error.what()));
}

}  // namespace warplab::classroom
