#pragma once

#include "grader/standin/channel.hpp"

namespace warplab::standin {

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
