#pragma once

#include <cstddef>
#include <future>
#include <vector>

namespace warplab::emulator {

/// Runs `task(0)` to `task(count - 1)` at once.
template <class Task>
void in_parallel(size_t count, Task task) {
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, task, i));
  task(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace warplab::emulator
