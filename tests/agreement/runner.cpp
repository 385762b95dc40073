// Runs the launches listed on standard input on one worker, emulator or GPU alike. See running.py.
//
//     runner emulator|gpu PTX CUBIN INPUTS OUTPUTS
//
// Every kernel takes (const void* in, void* out, int n, int m). For each launch the output buffer is appended to
// OUTPUTS and one line is printed: "ok" and the counts, if any, or "failed" and the reason.
#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>

#include "common/error.hpp"
#include "common/files.hpp"
#include "grader/backend/worker.hpp"
#include "grader/device/worker_setup.hpp"

namespace warplab {
namespace {

struct Request {
  device::Launch launch;
  size_t input_offset = 0, input_size = 0, output_size = 0;
  int32_t n = 0, m = 0;
};

bool read(Request& request) {
  device::Launch& launch = request.launch;
  std::cin >> launch.kernel >> launch.grid.x >> launch.block.x >> launch.block.y >> launch.block.z;
  std::cin >> launch.dynamic_shared_bytes >> launch.read_counters;
  std::cin >> request.input_offset >> request.input_size >> request.output_size >> request.n >> request.m;
  return !std::cin.fail();
}

std::string run(device::Device& device, Request request, std::span<const std::byte> inputs, std::string& output) {
  const struct {
    device::Address in, out;
    int32_t n, m;
  } arguments{device.allocate({.name = "in", .size = request.input_size}).value(),
              device.allocate({.name = "out", .size = request.output_size}).value(), request.n, request.m};
  device.upload(arguments.in, inputs.subspan(request.input_offset, request.input_size));
  request.launch.work_limit = 100'000'000;
  request.launch.arguments.resize(sizeof arguments);
  std::memcpy(request.launch.arguments.data(), &arguments, sizeof arguments);

  device::LaunchReport report = device.launch(request.launch);
  for (const device::Finding& finding : report.findings) {
    if (!is_warning(finding.kind) && report.message.empty()) report.message = finding.message;
  }
  std::replace(report.message.begin(), report.message.end(), '\n', ' ');
  if (report.outcome != device::Outcome::completed || !report.message.empty()) return "failed " + report.message;

  device.download(std::as_writable_bytes(std::span(output)), arguments.out);
  device.release(arguments.in);
  device.release(arguments.out);
  std::string line = "ok";
  // The recorded tables hold the counters of memory up to this one.
  constexpr auto kLast = static_cast<size_t>(device::Counter::shared_store_wavefronts);
  for (size_t i = 0; report.counters && i <= kLast; ++i) {
    line += ' ' + std::to_string(report.counters->values[i]);
  }
  return line;
}

void run_all(char** arguments) {
  using Kind = backend::Worker::Kind;
  backend::Worker worker(std::string_view(arguments[1]) == "gpu" ? Kind::gpu : Kind::emulator);
  if (!worker.hello().reads_counters()) throw Error(worker.hello().reason + ". " + worker.hello().fix);
  worker.set_deadline(std::chrono::minutes(2));

  const std::string cubin = read_file(arguments[3]), inputs = read_file(arguments[4]);
  const auto cubin_bytes = std::as_bytes(std::span(cubin));
  const device::Image image{.ptx = read_file(arguments[2]), .cubin = {cubin_bytes.begin(), cubin_bytes.end()}};
  worker.device().load(image);
  std::ofstream outputs(arguments[5], std::ios::binary);
  for (Request request; read(request);) {
    std::string output(request.output_size, '\0');
    const std::string line = run(worker.device(), request, std::as_bytes(std::span(inputs)), output);
    if (worker.kind() == Kind::gpu && line.starts_with("failed")) worker.device().load(image);
    std::cout << line << '\n';
    outputs << output;
  }
}

}  // namespace
}  // namespace warplab

int main(int count, char** arguments) {
  try {
    if (count != 6) throw warplab::Error("Usage: runner emulator|gpu PTX CUBIN INPUTS OUTPUTS");
    warplab::run_all(arguments);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
