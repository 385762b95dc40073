#pragma once

#include <cstdio>
#include <cstring>

#include "grader/standin/channel.hpp"

namespace warplab::standin {

/// A module's handle is its number, plus one.
inline void** handle_of(uint32_t module) { return static_cast<void**>(pointer_to(module + 1)); }

/// The name by which the supervisor knows a kernel or a variable: see wire::FindKernel. It lives for ever.
inline const char* in_module(const char* name, void** handle) {
  if (handle == handle_of(0)) return name;
  const size_t size = std::strlen(name) + sizeof("@4294967295");
  char* const whole = static_cast<char*>(grown(nullptr, size));
  std::snprintf(whole, size, "%s@%u", name, static_cast<uint32_t>(address_of(handle) - 1));
  return whole;
}

/// What nvcc's generated code registers before main(), found again by the host address that stands for it.
/// An entry has a `key` and a `next`, and lives for ever.
template <class Entry>
class Registry {
 public:
  void add(const Entry& entry) {
    const Lock lock(mutex_);
    auto* kept = static_cast<Entry*>(grown(nullptr, sizeof(Entry)));
    *kept = entry;
    kept->next = first_;
    first_ = kept;
  }

  Entry* first() {
    const Lock lock(mutex_);
    return first_;
  }

  Entry* find(const void* key) {
    Entry* entry = first();
    while (entry != nullptr && entry->key != key) entry = entry->next;
    return entry;
  }

 private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  Entry* first_ = nullptr;
};

}  // namespace warplab::standin
