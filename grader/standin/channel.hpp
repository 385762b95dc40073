#pragma once

// Not cuda_runtime_api.h: some prototypes differ between toolkits, and one library serves them all.
#include <driver_types.h>
#include <pthread.h>

#include <cstddef>
#include <cstdint>

#include "common/wire/messages.hpp"

/// Gives a runtime call the second name that it has when the default stream is per thread.
#define WARPLAB_ALSO(name, suffix) asm(".globl " #name #suffix "\n.set " #name #suffix ", " #name)

namespace warplab::standin {

class Lock {
 public:
  explicit Lock(pthread_mutex_t& mutex) : mutex_(mutex) { pthread_mutex_lock(&mutex_); }
  ~Lock() { pthread_mutex_unlock(&mutex_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  pthread_mutex_t& mutex_;
};

/// One request and its reply. No other thread uses the channel while it lives.
class Exchange {
 public:
  template <class Call>
  explicit Exchange(const Call& call, const void* payload = nullptr, size_t size = 0) : lock_(mutex) {
    wire::Request request{Call::kOp, static_cast<uint32_t>(size)};
    request.put(call);
    ask(request, payload);
  }

  cudaError_t error() const { return static_cast<cudaError_t>(reply_.tag); }
  template <class Answer>
  Answer answer() const {
    return reply_.get<Answer>();
  }
  /// The caller must receive all of it.
  size_t payload() const { return reply_.payload; }

  /// A bad address crashes the program, as it would in CUDA's own copy.
  void send(const void* bytes, size_t size);
  void receive(void* bytes, size_t size);

  static pthread_mutex_t mutex;

 private:
  void ask(const wire::Request& request, const void* payload);

  Lock lock_;
  wire::Reply reply_;
};

/// A request that has no reply.
void tell(const wire::Order& order);

/// Keeps an error for cudaGetLastError, and returns it.
cudaError_t remember(cudaError_t error);
/// The same for a launch that was refused.
cudaError_t remember_invalid_launch(cudaError_t error);
/// What a failed kernel leaves behind: every later call reports it, until cudaDeviceReset.
void set_sticky(cudaError_t error);
cudaError_t sticky();

/// Kernels run at once, but what they print waits for a synchronising call, as on a card.
void hold_output(Exchange& launch);
cudaError_t synchronize();
/// See wire::Launch.
uint32_t chosen_printf_buffer();

/// False once the program has put in a handler of its own for SIGSEGV.
bool handles_faults();

/// Ends the program, and tells the user which call warplab lacks. `call` is a bare name: runtime/refusals.cpp has the
/// words for it.
[[noreturn]] void refuse(const char* call);

/// As realloc, but ends the program rather than fail.
void* grown(void* memory, size_t bytes);

/// Maps managed and pinned memory, once.
bool map_arena();

template <class Call>
cudaError_t ask(const Call& call, typename Call::Answer* answer = nullptr) {
  const Exchange exchange(call);
  if (answer != nullptr) *answer = exchange.answer<typename Call::Answer>();
  return remember(exchange.error());
}

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }
inline void* pointer_to(uint64_t address) { return reinterpret_cast<void*>(address); }
/// Whether it is managed or pinned, or the twin of registered memory.
inline bool in_arena(const void* pointer) { return address_of(pointer) - wire::kArenaBase < wire::kArenaBytes; }

}  // namespace warplab::standin
