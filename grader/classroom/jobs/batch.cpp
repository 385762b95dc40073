#include "grader/classroom/jobs/batch.hpp"

#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/format.hpp"

namespace warplab::classroom {

using nlohmann::json;

std::string batch_json(const Batch& batch) {
  json jobs = json::array();
  for (const Job& job : batch.jobs) {
    jobs.push_back({{"folder", job.folder.string()}, {"file", job.file}});
    if (job.seed) jobs.back()["seed"] = *job.seed;
  }
  return json{{"format", 1},
              {"program", batch.marking.program.string()},
              {"lab", batch.marking.lab_folder.string()},
              {"options", batch.marking.options},
              {"versions", batch.versions},
              {"tasks", batch.tasks},
              {"jobs", jobs}}
      .dump(1);
}

Batch read_batch(const fs::path& file) try {
  const json document = json::parse(read_file(file));
  if (document.at("format") != 1) throw Error(warplab::format("{} is from another version of warplab", file.string()));
  Batch batch{.marking = {.program = document.at("program").get<std::string>(),
                          .lab_folder = document.at("lab").get<std::string>(),
                          .options = document.at("options")},
              .tasks = std::max<size_t>(1, document.at("tasks")),
              .versions = document.at("versions")};
  for (const json& entry : document.at("jobs")) {
    batch.jobs.push_back({.folder = entry.at("folder").get<std::string>(), .file = entry.at("file")});
    if (entry.contains("seed")) batch.jobs.back().seed = entry["seed"].get<uint64_t>();
  }
  return batch;
} catch (const json::exception& error) {
  throw Error(warplab::format("{} is not a batch of jobs: {}", file.string(), error.what()));
}

void run_task(const Batch& batch, size_t task, std::string_view versions) {
  for (size_t i = 0; i < batch.jobs.size(); ++i) {
    const Job& job = batch.jobs[i];
    if (batch.task_of(i) != task || job.verdict()) continue;
    if (versions == batch.versions) {
      run_job(job, batch.marking);
    } else {
      write_file(job.error(),
                 warplab::format("the Slurm node has {}, but the job was submitted with {}", versions, batch.versions));
    }
  }
}

}  // namespace warplab::classroom
