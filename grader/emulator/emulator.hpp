#pragma once

#include <memory>

#include "grader/device/device.hpp"

namespace warplab::emulator {

/// A device that runs PTX on the CPU, counts what a GPU would count, and reports hazards.
std::unique_ptr<device::Device> make_emulator();

}  // namespace warplab::emulator
