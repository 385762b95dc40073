#pragma once

#include <functional>
#include <optional>
#include <span>

#include "grader/course/case.hpp"
#include "grader/grading/result.hpp"
#include "grader/host/session.hpp"

namespace warplab::grading {

struct RunOptions {
  host::CallOptions call;
  /// Whether to find out how a wrong buffer is wrong, which is slow for a large one. If not, Mismatch has only its
  /// name.
  bool explain = true;
  bool inspect = true;                ///< Whether to look at the results at all.
  std::function<void()> before_call;  ///< Once the buffers are filled.
  std::function<void()> after_call;   ///< If the function returned, before the buffers are read back and freed.
  bool pictures = false;
  size_t most_values = 0;  ///< With `explain`, a wrong result keeps the values of buffers that have no more than this.
  std::function<void(std::span<const std::byte>)> read_back;  ///< Is given each buffer in turn, if they are inspected.
};

struct CaseRun {
  runtime::CallResult call;
  std::optional<Mismatch> mismatch;  ///< Of the first wrong buffer, outputs before inputs, if the function returned.
  std::optional<std::string> rejection;  ///< Or else what is wrong, from the lab's checker or of the returned value.
  std::vector<Picture> pictures;
  ToleranceUse tolerance_use;
  std::vector<Values> values;

  /// It returned, broke no rule, and left every buffer as it should be. Hazards are a separate matter.
  bool right() const;
};

/// Null if the call had none of that kind.
const record::Hazard* first_hazard(const runtime::CallResult& call, device::Hazard kind);

bool has_memory_error(const record::Run& call);

/// Makes one call of the lab's function, with fresh buffers.
CaseRun run_case(host::Session& session, const course::Case& task, const RunOptions& options = {});

}  // namespace warplab::grading
