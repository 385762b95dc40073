// Feeds text to the PTX parser and runs whatever kernels come out: neither may crash.

#include <cstring>

#include "common/error.hpp"
#include "grader/emulator/emulator.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace warplab;
  const auto emulator = emulator::make_emulator();
  try {
    const auto module = emulator->load({.ptx = std::string(bytes, bytes + size), .memory_limit = 1 << 20});
    if (!module) return 0;
    const device::Address buffer = emulator->allocate({"buffer", 512}).value_or(0);
    for (const device::Kernel& kernel : module->kernels) {
      device::Launch launch{kernel.name, {2}, {40}, 64, std::vector<std::byte>(64)};
      std::memcpy(launch.arguments.data(), &buffer, sizeof buffer);
      launch.work_limit = launch.output_limit = 20'000;
      emulator->launch(launch);
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
