#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grader/device/launch.hpp"
#include "grader/device/launch_report.hpp"
#include "grader/device/texture.hpp"

namespace warplab::device {

/// One CUDA file of a program that has several, or that is compiled with -rdc.
struct ImageUnit {
  /// Files that were linked on the device are all in module 0. Any other is a module of its own, whose names no other
  /// file sees: ptx/units.hpp says how they are kept apart.
  uint32_t module = 0;
  uint32_t lines_before = 0;  ///< In Image::ptx.
  std::vector<std::byte> cubin;
};

/// One of the user's own files.
struct SourceText {
  std::string name;  ///< As the PTX has it.
  std::string text;
};

/// The device code of a program, and how to run it.
struct Image {
  std::string ptx;
  /// A GPU runs it. The emulator runs the PTX and counts as this says; without it, as the PTX is written.
  std::vector<std::byte> cubin;
  /// Grading: memory and results that CUDA leaves undefined are poison. Otherwise they are zero, as on most cards.
  bool poison = false;
  uint64_t memory_limit = UINT64_MAX;  ///< Bytes allocated at once, `__device__` variables included.
  uint32_t threads = 1;                ///< Cores that the emulator may use. Reports do not depend on it.
  /// If there are any, `ptx` is theirs one after another, and `cubin` is that of module 0.
  std::vector<ImageUnit> units;
  std::vector<SourceText> sources;  ///< The emulator takes the names and shapes of arrays from these.
};

/// What fresh memory holds under Image::poison. As floats of any width, these bytes are a NaN.
inline constexpr std::byte kPoison{0xff};

struct Parameter {
  uint32_t offset = 0, size = 0;
};

struct Kernel {
  std::string name;  ///< Mangled, as in the PTX.
  SourceLine where;
  std::vector<Parameter> parameters;
  uint32_t max_threads = 1024;  ///< Lowered by __launch_bounds__.
};

/// A `__device__`, `__constant__` or `__managed__` variable.
struct Symbol {
  std::string name;
  Address address = 0;
  uint64_t size = 0;
};

struct Module {
  std::vector<Kernel> kernels;
  std::vector<Symbol> symbols;
};

struct Allocation {
  std::string name;  ///< As findings should call it: "in", "allocation 3".
  uint64_t size = 0;
  /// Bytes that come before element 0, such as a halo. They are part of `size`; it is element 0 that is aligned.
  uint32_t lead = 0;
  bool watched = false;  ///< Loads from it drive the model of Fill.
  /// If not 0, this is managed or pinned memory that is already mapped here in both the worker and the program.
  Address host_address = 0;
  /// For the emulator: if not empty, it starts as these bytes over and over, and only the pages that a kernel touches
  /// cost anything. A whole number of pages.
  std::vector<std::byte> pattern;
};

/// Of the blocks that a launch is to run.
struct Progress {
  uint64_t done = 0, all = 0;
};

using OnProgress = std::function<void(Progress)>;

/// Memory and a place to run kernels: the emulator, a GPU, or a worker process that holds either.
///
/// Callers keep track of allocations and pass only ranges inside one. Anything else is our fault, and throws Error.
class Device {
 public:
  virtual ~Device() = default;

  /// Frees everything and starts afresh with this code. Empty if its variables exceed the memory limit.
  virtual std::optional<Module> load(const Image& image) = 0;

  /// The address of the first byte; element 0, `lead` bytes on, is 256-byte aligned. Empty if out of memory.
  virtual std::optional<Address> allocate(const Allocation& allocation) = 0;
  virtual void release(Address first_byte) = 0;

  virtual void upload(Address to, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, Address from) = 0;
  virtual void copy(Address to, Address from, uint64_t size) = 0;
  virtual void set(Address to, std::byte value, uint64_t size) = 0;

  /// False only if nothing has written to the allocation since this was last asked, which saves reading it back.
  virtual bool take_written(Address first_byte) = 0;

  /// The handle that kernels know it by, or 0 if out of memory. It starts in an allocation, and may run past its end.
  virtual uint64_t create_texture(const Texture& texture) = 0;
  virtual void destroy_texture(uint64_t handle) = 0;

  /// For the emulator alone: keeps a Journal of all that follows, until it is taken as device::codec encodes it.
  virtual void start_journal() {}
  virtual std::string finish_journal() { return {}; }

  /// Runs a kernel to its end.
  virtual LaunchReport launch(const Launch& launch) = 0;

  /// If set, it is told now and then how far a long launch on the emulator has come.
  OnProgress on_progress;
};

}  // namespace warplab::device
