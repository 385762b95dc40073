#pragma once

#include <atomic>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "grader/backend/backend.hpp"
#include "grader/grading/grade.hpp"
#include "grader/grading/verify.hpp"

// The runs behind `lab verify`.

namespace warplab::cli {

/// What became of one specimen.
struct Outcome {
  std::optional<int> score;
  std::vector<std::string> failed;  ///< The checks.
  grading::Spread spread;
  uint64_t seeds = 0;
  uint64_t gpu_runs = 0;
  std::vector<std::string> problems, remarks;
};

struct Repeats {
  std::optional<uint64_t> seeds;  ///< On the emulator. By default the solution alone is worth the time of several.
  uint64_t on_gpu = 0;
};

/// What a thread has to run files on.
struct Backends {
  backend::Backend emulator{backend::BackendRequest::emulator};
  backend::Backend machine;  ///< With the GPU, if there is one.
};

Outcome try_specimen(const course::Lab& lab, const grading::Specimen& specimen, const grading::GradeOptions& options,
                     const Repeats& repeats, Backends& backends);

/// Tasks that start in order, on several threads. Those that have not started when it goes are dropped.
class VerifyJobs {
 public:
  ~VerifyJobs() { next_ = tasks_.size(); }

  /// Only before `start`.
  template <class Task>
  auto add(Task task) {
    std::packaged_task<decltype(task(std::declval<Backends&>()))(Backends&)> packaged(std::move(task));
    auto result = packaged.get_future();
    tasks_.emplace_back(std::move(packaged));
    return result;
  }

  /// The threads take turns on the machine's GPU.
  void start(uint64_t threads, backend::Backend& machine);

 private:
  std::vector<std::packaged_task<void(Backends&)>> tasks_;
  std::atomic<size_t> next_ = 0;
  std::vector<std::future<void>> running_;
};

}  // namespace warplab::cli
