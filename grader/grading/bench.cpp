#include "grader/grading/bench.hpp"

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/grading/build.hpp"
#include "grader/grading/speed.hpp"
#include "grader/grading/trial.hpp"

namespace warplab::grading {

BenchResult bench(const course::Lab& lab, const toolchain::Source& source, backend::Worker& worker,
                  const cards::Card& card, const std::function<void(const std::string&)>& on_progress) {
  if (!lab.bench) throw Error(warplab::format("{} has no `bench` size in its lab.toml.", lab.name));
  BenchResult result{.lab = lab.name, .file = source.main.path, .sources = sources_of(source)};
  result.call.card = card;
  result.call.name = lab.bench->name();
  result.call.estimated = worker.kind() == backend::Worker::Kind::emulator;

  // A sample of blocks leaves no result to check, so on the emulator the lab's small cases stand in for it.
  course::Lab small = lab;
  small.cards.clear();
  std::erase_if(small.cases, [&](const course::CaseSpec& spec) { return spec.counted || !result.call.estimated; });
  const CaseQueue cases(small, 0, source.hash);

  on_progress("Compiling " + result.file);
  const Build built = build(lab, source, card);
  if (built.problem) {
    result.compiler_output = built.messages;
    result.call.failure = built.problem->message;
    return result;
  }
  const SpeedTrial trial{lab, cases.maker(), built.program, card};
  on_progress("Timing " + result.file);
  if (!result.call.estimated) {
    result.call = trial.measure(worker);
    return result;
  }

  Evidence evidence;
  Trial{small, cases, card}.run(built.program, worker, evidence);
  if (evidence.wrong) {
    result.call.failure = evidence.wrong->message;
    result.call.where = evidence.wrong->where;
    return result;
  }
  result.call = trial.sample(worker);
  if (result.call.invalid_launches.empty() && !SpeedTrial::representative(result.call)) {
    on_progress("Running every block of " + result.file);
    result.call = trial.whole(worker, &result.call).bench;
  }
  return result;
}

}  // namespace warplab::grading
