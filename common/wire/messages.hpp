#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

/// What the stand-in CUDA runtime, inside a student's program, says to the supervisor.
///
/// The program writes one fixed-size Request and `payload` bytes; the supervisor writes one Reply and `payload` bytes.
/// Students can write to the channel themselves, so the supervisor trusts no field.
namespace warplab::wire {

inline constexpr int kChannel = 3;  ///< A stream socket.

/// Managed and pinned memory is one sparse file, mapped at the same address in the program and the worker.
inline constexpr int kArena = 4;
inline constexpr uint64_t kArenaBase = 0x5100'0000'0000;
inline constexpr uint64_t kArenaBytes = uint64_t{256} << 30;  ///< At most. The file's size says how much there is.

inline constexpr uint32_t kMaxRequestPayload = 64 << 10;  ///< Kernel arguments take at most 32,764 bytes.
inline constexpr uint32_t kMaxArguments = 32;             ///< Of a lab's function.
inline constexpr uint32_t kMaxName = 256;                 ///< Of a card, with its terminating zero.

/// In place of a cudaError_t: the program must flush its output and end.
inline constexpr int32_t kStop = -1;

enum class Op : uint32_t {
  ready = 0x57'4c'00'01,  // Far from 0, so that stray bytes are no request.
  describe_device,
  device_attribute,
  allocate,
  release,
  copy,
  set,
  describe_pointer,
  find_symbol,
  bad_symbol_copy,
  find_kernel,
  describe_kernel,
  allow_shared,
  occupancy,
  launch,
  error_fetched,
  clock,
  reset,
  refuse,
  ask_guards,
  touched,
  lost_output,
  no_such_device,
  blas,
  bad_capture,
  allocate_array,
  bad_array_copy,
  create_texture,
  destroy_texture,
  order,
  fault,
};

/// A tag, a body of plain numbers, and the length of what follows.
template <class Tag>
struct Frame {
  Tag tag{};
  uint32_t payload = 0;
  unsigned char bytes[56]{};

  template <class Body>
  void put(const Body& body) {
    static_assert(sizeof(Body) <= sizeof(bytes) && std::is_trivially_copyable_v<Body>);
    if constexpr (!std::is_empty_v<Body>) std::memcpy(bytes, &body, sizeof(Body));
  }
  template <class Body>
  Body get() const {
    Body body{};
    if constexpr (!std::is_empty_v<Body>) std::memcpy(static_cast<void*>(&body), bytes, sizeof(Body));
    return body;
  }
};

using Request = Frame<Op>;
using Reply = Frame<int32_t>;  ///< The tag is a cudaError_t, or kStop.
static_assert(sizeof(Request) == 64 && sizeof(Reply) == 64);

struct Nothing {};
struct Number {
  uint64_t value;
};

template <Op kOperation, class AnswerBody = Nothing>
struct Call {
  static constexpr Op kOp = kOperation;
  using Answer = AnswerBody;
};

/// A call's buffers in host memory lie in one block, and so does the place for the value that it returns.
struct NextCall {
  uint64_t host_bytes;
  uint64_t result_offset;   ///< In the block.
  uint32_t host_arguments;  ///< A bit for each argument that is an offset into the block.
};

/// The lab's function has returned, or has yet to be called. The payload is the last call's block, as it is now.
/// The reply's payload is the next call's arguments, and then its block.
struct Ready : Call<Op::ready, NextCall> {};

struct DeviceFacts {
  uint64_t total_bytes, free_bytes;
};
/// The reply's payload is the card's name.
struct DescribeDevice : Call<Op::describe_device, DeviceFacts> {};

struct DeviceAttribute : Call<Op::device_attribute, Number> {
  uint64_t attribute;  ///< A cudaDeviceAttr.
};

/// `registered` is the copy that kernels use of memory that was given to cudaHostRegister.
enum class Memory : uint64_t { host, device, managed, pinned, mapped, registered };

/// Answers with the address. Where the program may not share memory, pinned memory is 0: it must allocate its own.
struct Allocate : Call<Op::allocate, Number> {
  Memory kind;
  uint64_t size;
  uint64_t original = 0;  ///< Of `registered` memory: where the program has it.
};

/// Answers 1 if this is pinned memory that the program allocated itself.
struct Release : Call<Op::release, Number> {
  Memory kind;  ///< `device` for cudaFree, `pinned` for cudaFreeHost.
  uint64_t address;
};

struct Stream {
  enum class Role : uint8_t {
    plain,
    branch,   ///< It stands for a chain of a graph's nodes.
    capture,  ///< The work is going into a graph. It is checked, and not carried out.
  };
  uint16_t number = 0;
  uint8_t non_blocking = 0;  ///< 1 if it was made with cudaStreamNonBlocking.
  Role role = Role::plain;

  bool is_legacy() const { return number == 0; }
  bool only_checks() const { return role == Role::capture; }
};

/// Something that orders work on streams. There is no reply, and it does not count as a runtime call. The first is sent
/// when the program first has a stream besides the legacy default one, or memory that it shares with the device.
struct Order : Call<Op::order> {
  enum class Step : uint32_t {
    pass,           ///< The stream is given work that touches no memory.
    record,         ///< The event is recorded in the stream.
    wait,           ///< The stream waits for the event.
    finish_stream,  ///< The host waits for the stream,
    finish_event,   ///< for the event,
    finish_all,     ///< or for the device.
  };
  Step step;
  Stream stream;
  uint32_t event;
};

/// `height` rows of `width` bytes, `pitch` apart.
struct Rows {
  uint64_t width, height;
};

/// Who moves the bytes of a copy. After `upload` the program writes them and after `download` it reads them, row after
/// row, with no further reply.
enum class Route : uint64_t { done, within_host, upload, download };

struct Copy : Call<Op::copy, Route> {
  uint64_t to, to_pitch, from, from_pitch;
  Rows rows;
  uint8_t kind;           ///< A cudaMemcpyKind.
  uint8_t to_registered;  ///< 1 if the destination was given to cudaHostRegister.
  /// 1 if the program is sure that nothing of its own is at that address, whatever the kind says.
  uint8_t to_unmapped, from_unmapped;
  Stream stream;
};

struct Set : Call<Op::set> {
  uint64_t to, pitch;
  Rows rows;
  uint64_t value;
  Stream stream;
};

struct DescribePointer : Call<Op::describe_pointer, Memory> {
  uint64_t address;
  uint64_t for_kernels;  ///< 1 for cudaHostGetDevicePointer.
};

struct SymbolFacts {
  uint64_t address, size;
};
/// The payload is its name, as for FindKernel. For a managed variable, the address is that of its copy in the arena.
struct FindSymbol : Call<Op::find_symbol, SymbolFacts> {
  uint64_t managed;
};

/// A copy to or from a symbol that the stand-in has turned down, so that the report can explain it.
struct BadSymbolCopy : Call<Op::bad_symbol_copy> {
  enum class Why : uint64_t { no_symbol, past_the_end, wrong_direction };
  Why why;
};

/// A call that has spoilt a stream's capture into a graph, so that the report can explain it.
struct BadCapture : Call<Op::bad_capture> {
  enum class Why : uint64_t {
    of_default_stream,
    used_default_stream,
    waited,
    unsafe_call,
    unjoined,
    uncapturable,
    foreign_event
  };
  Why why;
};

struct Parameter {
  uint32_t offset, size;
};
/// The payload is its name in the PTX, followed by `@2` if it is in the program's module 2, say, and not in module 0.
/// Answers with its number, and a payload of Parameters.
struct FindKernel : Call<Op::find_kernel, Number> {};

struct KernelFacts {
  uint32_t static_shared_bytes, local_bytes, max_threads, registers, architecture, max_dynamic_shared_bytes;
};
struct DescribeKernel : Call<Op::describe_kernel, KernelFacts> {
  uint64_t kernel;
};

/// cudaFuncAttributeMaxDynamicSharedMemorySize.
struct AllowShared : Call<Op::allow_shared> {
  uint64_t kernel, bytes;
};

struct Occupancy : Call<Op::occupancy, Number> {
  uint64_t kernel, block_threads, dynamic_shared_bytes;
};

/// The payload is the arguments. The reply's tag is the launch's own error; its answer is the error that the next call
/// will report, and its payload is what the kernel printed.
struct Launch : Call<Op::launch, Number> {
  uint64_t kernel;
  uint32_t grid[3], block[3];
  uint64_t dynamic_shared_bytes;
  uint64_t cooperative;
  Stream stream;
  uint32_t printf_buffer = 0;  ///< In bytes, if the program has set cudaLimitPrintfFifoSize.
};

/// The program has seen the error of its last invalid launch.
struct ErrorFetched : Call<Op::error_fetched> {};

/// Answers with nanoseconds, for an event.
struct Clock : Call<Op::clock, Number> {
  uint64_t shown;  ///< 1 when the program asks for the time between two events.
};

/// A cudaSetDevice that has failed, so that the report can explain it.
struct NoSuchDevice : Call<Op::no_such_device> {
  int64_t device;
};

struct Reset : Call<Op::reset> {};

/// The payload names a call that warplab lacks.
struct Refuse : Call<Op::refuse> {};

struct Range {
  uint64_t begin = 0, end = 0;

  bool operator==(const Range&) const = default;
};
inline constexpr uint32_t kMostGuards = 128;

/// The reply's payload is the Ranges of pages that hold writes which the host has not waited for. The answer is 0 if
/// there will never be any.
struct AskGuards : Call<Op::ask_guards, Number> {};

/// Host code has run into one of those pages. The payload is the calls that led there, innermost first, as 64-bit
/// addresses in the program's file. The reply is as for AskGuards.
struct Touched : Call<Op::touched, Number> {
  uint64_t address;
};

/// The program is ending, and has not waited since kernels printed this many bytes.
struct LostOutput : Call<Op::lost_output> {
  uint64_t bytes;
};

/// Host code touched memory that it may not, and is about to die. There is no reply.
struct Fault : Call<Op::fault> {
  uint64_t address;
  uint64_t stack;  ///< An address near the top of the main thread's stack.
};

}  // namespace warplab::wire
