#pragma once

#include "grader/standin/channel.hpp"

/// Memory that was given to cudaHostRegister. The device is another process and cannot reach it, so the first time that
/// it must, it is given a twin in the arena. The two are made alike before and after all work.
namespace warplab::standin {

bool is_registered(const void* pointer);

/// The twin's address for one of registered memory, or for the end of it; any other stays as it is.
uint64_t as_device_sees(uint64_t address);
/// The same for each word of a kernel's arguments.
void translate_arguments(char* arguments, size_t size);

/// Gives each side what the other has changed.
void share_registered();

/// After cudaDeviceReset.
void forget_registered();

}  // namespace warplab::standin
