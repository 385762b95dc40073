#include "grader/calibration/calibration.hpp"

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/backend/backend.hpp"
#include "grader/cards/card_file.hpp"
#include "grader/toolchain/tool.hpp"

namespace warplab::calibration {
namespace {

constexpr std::chrono::minutes kLongestCalibration{5};

void build_program(const cards::Card& card, const fs::path& program) {
  const toolchain::Toolkit& kit = toolchain::toolkit();
  // NVIDIA's wheels keep the runtime in lib/, where nvcc does not look.
  const sandbox::Outcome built =
      toolchain::run_tool({kit.nvcc, "-ccbin", kit.host_compiler, "-std=c++17", "-O2", "-arch=" + card.architecture(),
                           "-isystem", layout::data() / "grader/toolchain/include", "-L", kit.root / "lib",
                           layout::data() / "grader/calibration/program/calibrate.cu", "-o", program},
                          program.parent_path(), std::nullopt);
  if (built.succeeded()) return;
  throw Error(warplab::format("nvcc {} could not build the measurements for {}:\n{}", kit.version, card.architecture(),
                              printable(shortened(trim(built.output), 2000))));
}

}  // namespace

cards::Card first_gpu() {
  backend::Worker gpu(backend::Worker::Kind::gpu, 0, /*want_counters=*/false);
  if (!gpu.hello().runs_kernels()) throw Error(warplab::format("calibrate needs a GPU, and {}.", gpu.hello().reason));
  return backend::card_of(gpu.hello());
}

std::string measure(const cards::Card& card) {
  const ScratchDirectory folder;
  build_program(card, folder / "calibrate");
  const sandbox::Outcome run = sandbox::run({.arguments = {folder / "calibrate"},
                                             .environment = sandbox::inherited_environment(),
                                             .error = sandbox::Stream::capture,
                                             .limits = {.wall_time = kLongestCalibration}});
  if (!run.succeeded()) {
    throw Error(
        warplab::format("The measurements need 1 GiB of the GPU's memory, and nothing else running there. "
                        "Their program {}. {}",
                        sandbox::describe(run), printable(shortened(trim(run.error), 500))));
  }
  std::string text = cards::sizes_as_toml(card) + "\n# Measured by `warplab calibrate`.\n[timing]\n" + run.output;
  write_file(folder / "measured.toml", text);
  cards::read_card_file(folder / "measured.toml");
  return text;
}

}  // namespace warplab::calibration
