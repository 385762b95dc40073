#include <gtest/gtest.h>

#include <set>

#include "common/text.hpp"
#include "grader/classroom/jobs/batch.hpp"
#include "grader/classroom/jobs/local_pool.hpp"

namespace warplab::classroom {
namespace {

/// Stands in for `warplab check LAB FILE --json J --html H --no-machine-code --backend=B`. The score is the file's
/// text. A GPU is a folder that one process can make, and the first job on each waits until the other GPU has been used
/// too.
constexpr const char* kFakeCheck = R"(#!/bin/sh
lab=$2
if [ "$9" = --backend=gpu ]; then
  mkdir "$lab/busy-$CUDA_VISIBLE_DEVICES" || { echo "warplab: the counters are busy" >&2; exit 2; }
  touch "$lab/used-$CUDA_VISIBLE_DEVICES"
  until [ -e "$lab/used-a" ] && [ -e "$lab/used-b" ]; do sleep 0.01; done
  rmdir "$lab/busy-$CUDA_VISIBLE_DEVICES"
fi
echo "{\"score\": $(cat "$3"), \"max_score\": 100, \"backend\": \"${9#*=}\", \"checks\": []}" >"$5"
touch "$7"
)";

class Jobs : public testing::Test {
 protected:
  Jobs() {
    write_file(marking_.program, kFakeCheck);
    fs::permissions(marking_.program, fs::perms::owner_all);
  }

  Job job(const std::string& text) { return prepare_job(scratch_ / "jobs", marking_, "a.cu", {{"a.cu", text}}); }

  ScratchDirectory scratch_;
  Marking marking_{.program = scratch_ / "check", .lab_folder = scratch_.path(), .options = {"--backend=emulator"}};
};

TEST_F(Jobs, EveryGpuIsUsedAndOnlyItsResultsCount) {
  marking_.options = {"--backend=gpu"};
  marking_.on_gpu = true;
  std::vector<Job> jobs(12);
  for (size_t i = 0; i < jobs.size(); ++i) jobs[i] = job(std::to_string(i));
  report::Progress progress("Grading", {}, std::chrono::hours(1));
  run_locally(jobs, marking_, 5, {"a", "b"}, progress);
  for (size_t i = 0; i < jobs.size(); ++i) {
    const Verdict verdict = jobs[i].verdict().value_or(Verdict{});
    EXPECT_EQ(verdict.backend, "gpu") << read_file_if_present(jobs[i].error()).value_or("");
    EXPECT_EQ(verdict.score, i);
  }
}

TEST_F(Jobs, AreFiledByAllThatDecidesThem) {
  std::set<fs::path> folders{job("1").folder, job("1").folder, job("2").folder};
  folders.insert(prepare_job(scratch_ / "jobs", marking_, "a.cu", {{"a.cu", "1"}, {"a.h", ""}}).folder);
  marking_.secret = "private";
  folders.insert(job("1").folder);
  marking_.fingerprint = "another lab";
  folders.insert(job("1").folder);
  EXPECT_EQ(folders.size(), 5);
  EXPECT_NE(job("1").seed, job("2").seed);
}

TEST_F(Jobs, ADamagedResultIsNoResult) {
  run_job(job("45"), marking_);
  ASSERT_TRUE(job("45").ended());
  write_file(job("45").json(), R"({"score": 4)");
  EXPECT_FALSE(job("45").ended());

  const Job garbled = job("not a number");
  run_job(garbled, marking_);
  EXPECT_FALSE(garbled.verdict());
  EXPECT_TRUE(fs::exists(garbled.error()));
}

TEST_F(Jobs, ANodeWithOtherVersionsGivesNoGrade) {
  marking_.secret = "private";
  const std::string json =
      batch_json({.marking = marking_, .jobs = {job("1"), job("2")}, .tasks = 2, .versions = "new"});
  EXPECT_FALSE(contains(json, "private"));
  write_file(scratch_ / "batch.json", json);
  const Batch batch = read_batch(scratch_ / "batch.json");
  EXPECT_EQ(batch.jobs[1].seed, job("2").seed);
  run_task(batch, 0, "new");
  run_task(batch, 1, "old");
  EXPECT_TRUE(batch.jobs[0].verdict());
  EXPECT_FALSE(batch.jobs[1].verdict());
  EXPECT_TRUE(contains(read_file(batch.jobs[1].error()), "has old"));
}

}  // namespace
}  // namespace warplab::classroom
