#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/wire/messages.hpp"
#include "grader/runtime/arena.hpp"
#include "grader/runtime/context.hpp"

namespace warplab::runtime {

/// One allocation or variable.
struct Block {
  enum class Owner : uint8_t { program, lab, module };

  std::string name;
  device::Address first = 0;
  uint64_t size = 0;
  uint32_t lead = 0;
  Owner owner = Owner::program;
  wire::Memory kind = wire::Memory::device;
  device::Address original = 0;  ///< Of registered memory: where host code has it.

  bool holds(device::Address address, uint64_t bytes) const {
    return address - first <= size && bytes <= size - (address - first);
  }
};

/// Knows every allocation, so that the device is only ever asked about memory that exists.
class Memory {
 public:
  explicit Memory(Context& context) : context_(context), arena_(context.arena) {}

  /// After the device has loaded the module, which freed everything.
  void start(const std::vector<device::Symbol>& symbols);

  device::Address add_buffer(const device::Allocation& buffer);
  void release_buffers();

  Answer<device::Address> allocate(wire::Memory kind, uint64_t size, device::Address original = 0,
                                   std::string_view noun = "allocation");
  /// Answers whether the memory is the program's own to free.
  Answer<bool> release(wire::Memory kind, device::Address address);
  Answer<wire::SymbolFacts> find_symbol(const std::string& name, bool managed);
  Answer<wire::Memory> describe(device::Address address, bool for_kernels);
  uint64_t free_bytes() const;

  const Block* find(device::Address address) const;
  /// By the name that the emulator gives it, which has no namespace. Null unless there is exactly one.
  const Block* named(const std::string& name) const;
  /// Where host code finds that byte, if it is managed or pinned.
  std::optional<device::Address> on_host(device::Address address) const;
  /// The block that a stray access was probably meant for.
  const Block* near(device::Address address) const;

  /// Host code sees a copy of each __managed__ variable, which goes to the device and back around every launch.
  void upload_managed();
  void download_managed();

 private:
  struct Mirror {
    device::Address address = 0;
    std::vector<std::byte> uploaded;
  };

  void forbid_mapping(std::string_view what);
  std::optional<device::Address> add(Block block, device::Address host_address, bool watched = false,
                                     const std::vector<std::byte>& pattern = {});
  void mirror(const device::Symbol& symbol, device::Address address);

  Context& context_;
  Arena arena_;
  std::map<device::Address, Block> blocks_;
  std::map<std::string, device::Symbol> symbols_;
  std::map<std::string, Mirror> mirrors_;
  uint64_t in_use_ = 0, allocations_ = 0;
};

}  // namespace warplab::runtime
