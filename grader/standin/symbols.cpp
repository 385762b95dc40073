// The modules, and their __device__, __constant__ and __managed__ variables.
#include <cstring>

#include "grader/standin/copies.hpp"
#include "grader/standin/guards.hpp"
#include "grader/standin/registry.hpp"

namespace warplab::standin {
namespace {

struct Variable {
  const void* key;  ///< Its shadow on the host; for a managed variable, the memory itself, once it has some.
  const char* name;
  void** managed;  ///< Host code reaches a managed variable through this pointer.
  Variable* next;
};

Registry<Variable> variables;
uint32_t modules = 0;

cudaError_t locate(const Variable* variable, wire::SymbolFacts& facts) {
  if (variable == nullptr) return remember(cudaErrorInvalidSymbol);
  const Exchange exchange(wire::FindSymbol{{}, variable->managed != nullptr}, variable->name,
                          std::strlen(variable->name));
  facts = exchange.answer<wire::SymbolFacts>();
  return remember(exchange.error());
}

using Why = wire::BadSymbolCopy::Why;

cudaError_t turn_down(Why why, cudaError_t error) {
  ask(wire::BadSymbolCopy{{}, why});
  return remember(error);
}

}  // namespace

cudaError_t locate_part(const void* symbol, size_t offset, size_t size, void** part) {
  const Variable* variable = variables.find(symbol);
  if (variable == nullptr) return turn_down(Why::no_symbol, cudaErrorInvalidSymbol);
  wire::SymbolFacts facts{};
  const cudaError_t error = locate(variable, facts);
  if (error != cudaSuccess) return error;
  *part = pointer_to(facts.address + offset);
  // The supervisor refuses a copy that runs past the end, and explains it. One that starts there could hit a neighbour.
  return offset >= facts.size && size > 0 ? turn_down(Why::past_the_end, cudaErrorInvalidValue) : cudaSuccess;
}

extern "C" {

// The supervisor has the device code already, from the same compilation. Files register in the order of the link, by
// which it has numbered their modules too.
void** __cudaRegisterFatBinary(void* /*fat_binary*/) { return handle_of(modules++); }

/// Stands for each __cudaRegisterLinkedBinary. Relocatable files come first, and are one module.
void warplab_register_relocatable(void (*register_contents)(void**)) {
  if (modules == 0) modules = 1;
  register_contents(handle_of(0));
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}

void __cudaRegisterVar(void** handle, char* shadow, char* /*device_address*/, const char* name) {
  variables.add({shadow, in_module(name, handle), nullptr, nullptr});
}

void __cudaRegisterManagedVar(void** handle, void** pointer, char* /*device_address*/, const char* name) {
  variables.add({pointer, in_module(name, handle), pointer, nullptr});
  start_guarding();
}

/// Called before host code first touches a managed variable.
char __cudaInitModule(void** /*handle*/) {
  for (Variable* variable = variables.first(); variable != nullptr; variable = variable->next) {
    wire::SymbolFacts facts{};
    if (variable->managed == nullptr || locate(variable, facts) != cudaSuccess) continue;
    if (in_arena(pointer_to(facts.address)) && !map_arena()) return 0;
    variable->key = *variable->managed = pointer_to(facts.address);
  }
  guard_new_writes();
  return 1;
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  if (address == nullptr) return remember(cudaErrorInvalidValue);
  wire::SymbolFacts facts{};
  const cudaError_t error = locate(variables.find(symbol), facts);
  if (error == cudaSuccess) *address = pointer_to(facts.address);
  return error;
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  if (size == nullptr) return remember(cudaErrorInvalidValue);
  wire::SymbolFacts facts{};
  const cudaError_t error = locate(variables.find(symbol), facts);
  if (error == cudaSuccess) *size = facts.size;
  return error;
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset, int kind,
                                    cudaStream_t stream) {
  if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost) {
    return turn_down(Why::wrong_direction, cudaErrorInvalidMemcpyDirection);
  }
  void* to = nullptr;
  const cudaError_t error = locate_part(symbol, offset, size, &to);
  return error != cudaSuccess ? error : cudaMemcpyAsync(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, int kind,
                                      cudaStream_t stream) {
  if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice) {
    return turn_down(Why::wrong_direction, cudaErrorInvalidMemcpyDirection);
  }
  void* from = nullptr;
  const cudaError_t error = locate_part(symbol, offset, size, &from);
  return error != cudaSuccess ? error : cudaMemcpyAsync(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, int kind) {
  return awaited(cudaMemcpyToSymbolAsync(symbol, from, size, offset, kind, nullptr));
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, int kind) {
  return awaited(cudaMemcpyFromSymbolAsync(to, symbol, size, offset, kind, nullptr));
}

WARPLAB_PER_THREAD_FORMS(cudaMemcpyToSymbol);
WARPLAB_PER_THREAD_FORMS(cudaMemcpyFromSymbol);

}  // extern "C"
}  // namespace warplab::standin
