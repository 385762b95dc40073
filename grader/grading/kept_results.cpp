#include "grader/grading/kept_results.hpp"

#include <utility>

#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "grader/backend/worker.hpp"
#include "grader/device/codec.hpp"
#include "grader/grading/result_bytes.hpp"
#include "grader/toolchain/cache.hpp"

namespace warplab::grading {
namespace {

/// Changes when the file is built or installed again. Hashing it would take longer than the rest of the check.
std::string stamp_of(const fs::path& program) {
  return warplab::format("{} {} {}", program.string(), fs::file_size(program),
                         fs::last_write_time(program).time_since_epoch().count());
}

}  // namespace

std::string figures_of_cards(const course::Lab& lab, const cards::Card& chosen) {
  std::string figures = device::codec::encode(chosen);
  for (const std::string& id : lab.cards) figures += device::codec::encode(cards::find_card(id));
  if (!lab.speed_card.empty()) figures += device::codec::encode(cards::find_card(lab.speed_card));
  return figures;
}

KeptResult::KeptResult(const course::Lab& lab, Result start, const cards::Card& card)
    : lab_(lab), file_(std::exchange(start.file, "")) {
  // A copy of the lab in another folder has its own build of the cases, and one entry cannot serve both.
  std::vector<std::string> parts{"result", lab.folder.string(), to_bytes(start), figures_of_cards(lab, card)};
  for (const fs::path& file : {layout::program(), backend::emulator_program(), layout::helper("libstandin.a")}) {
    parts.push_back(stamp_of(file));
  }
  key_ = toolchain::cache::key(parts);
}

std::optional<Result> KeptResult::find() const {
  const std::optional<fs::path> entry = toolchain::cache::find(key_);
  // The cases are not in the key, so that a first check can compile them and the student's file side by side.
  if (!entry || read_file(*entry / "cases") != course::CaseMaker(lab_).version()) return std::nullopt;
  Result result = result_from_bytes(read_file(*entry / "result"));
  result.file = file_;
  for (Timing& timing : result.timings) timing.seconds = 0;
  return result;
}

void KeptResult::keep(const Result& result, const course::CaseMaker& cases) const {
  if (result.cases_right < result.cases || (result.bench && !result.bench->failure.empty())) return;
  const ScratchDirectory scratch;
  write_file(scratch / "result", to_bytes(result));
  write_file(scratch / "cases", cases.version());
  toolchain::cache::store(key_, {scratch / "result", scratch / "cases"});
}

}  // namespace warplab::grading
