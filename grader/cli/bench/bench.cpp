#include "grader/cli/bench/bench.hpp"

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/unicode.hpp"
#include "grader/backend/backend.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/report/progress.hpp"
#include "grader/report/speed.hpp"

namespace warplab::cli {
namespace {

const std::vector<std::string> kBenchReports = {"--json"};

}  // namespace

std::string open_gpu_to_time(const Arguments& arguments, std::optional<backend::Worker>& gpu) {
  const bool wanted = arguments.text("--backend") == "gpu";
  if (arguments.has("--device")) {
    if (wanted) throw Error("--device names a modelled card: leave out --device or --backend gpu.");
    return "--device names a modelled card";
  }
  const device::Hello hello = backend::usable_gpu(gpu.emplace(backend::Worker::Kind::gpu, 0, /*want_counters=*/false));
  if (hello.runs_kernels()) return "";
  if (wanted)
    throw Error(warplab::format("Cannot use --backend gpu: {}. --backend emulator estimates the time.", hello.reason));
  gpu.reset();
  return hello.reason;
}

grading::BenchResult bench_with_progress(const course::Lab& lab, const toolchain::Source& source,
                                         backend::Worker& worker, const cards::Card& card) {
  report::Progress progress("Timing " + lab.name);
  return grading::bench(lab, source, worker, card, [&](const std::string& label) { progress.set_label(label); });
}

int bench(const Arguments& arguments) {
  const course::Catalog catalog = catalog_for(arguments);
  const course::Lab lab = catalog.find(arguments.text("LAB"));
  const fs::path file = chosen_file(catalog, lab, arguments);
  refuse_bad_destinations(arguments, kBenchReports, file);
  const toolchain::Source source = toolchain::read_source(file);

  std::optional<backend::Worker> worker;
  const std::string reason = arguments.text("--backend") == "emulator" ? "" : open_gpu_to_time(arguments, worker);
  const cards::Card card = worker ? backend::card_of(worker->hello()) : cards::chosen_card(arguments.text("--device"));
  if (!worker) worker.emplace(backend::Worker::Kind::emulator);
  const grading::BenchResult result = bench_with_progress(lab, source, *worker, card);

  if (!takes_standard_output(arguments, kBenchReports)) {
    const report::Terminal terminal = report::Terminal::of(1);
    terminal.print(report::bench_text(result, terminal));
    if (!result.call.failure.empty()) {
      terminal.print(warplab::format("  Next: {} check {}\n", layout::command_name(),
                                     printable_line(words_for(lab, file, arguments).run)));
    } else if (!reason.empty()) {
      terminal.print('\n' + terminal.wrap(terminal.paint(report::Tone::faint, "Not measured, as " + reason + "."), 2));
    }
  }
  if (arguments.has("--json")) write_report(arguments.text("--json"), report::bench_json(result));
  return result.call.failure.empty() ? kSuccess : kFailure;
}

}  // namespace warplab::cli
