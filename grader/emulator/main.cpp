#include "grader/device/serve.hpp"
#include "grader/emulator/emulator.hpp"

int main() {
  return warplab::device::serve(
      std::function<std::unique_ptr<warplab::device::Device>()>(warplab::emulator::make_emulator));
}
