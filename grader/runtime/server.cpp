#include "grader/runtime/server.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/runtime/attributes.hpp"
#include "grader/runtime/captures.hpp"
#include "grader/runtime/refusals.hpp"

namespace warplab::runtime {
namespace {

using wire::Op;

template <class T>
std::string bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// After a kernel has failed, these calls fail too. On a GPU, the worker that would serve them is gone.
bool needs_device(Op op) {
  return op == Op::allocate || op == Op::release || op == Op::copy || op == Op::set || op == Op::find_symbol ||
         op == Op::launch || op == Op::clock || op == Op::blas || op == Op::allocate_array ||
         op == Op::create_texture || op == Op::destroy_texture;
}

}  // namespace

void LostOutput::add_launch(std::string_view printed, uint32_t buffer_bytes) {
  // As measured on an H100. Each line is taken for one call.
  constexpr uint64_t kUsualBuffer = 8'650'752, kBytesACall = 256;
  const uint64_t calls = std::count(printed.begin(), printed.end(), '\n');
  const uint64_t held = (buffer_bytes != 0 ? buffer_bytes : kUsualBuffer) / kBytesACall;
  if (calls <= held || calls <= lines) return;
  lines = calls;
  room = held;
}

Server::Server(Context context, device::Image image, std::vector<toolchain::KernelResources> resources)
    : context_(std::move(context)), image_(std::move(image)), resources_(std::move(resources)) {
  load();
}

void Server::load() {
  const std::optional<device::Module> module = context_.device.load(image_);
  uint64_t variables = 0;
  textures_.start();
  if (module) {
    memory_.start(module->symbols);
    launcher_.start(module->kernels, resources_, image_.ptx);
    for (const device::Symbol& symbol : module->symbols) variables += symbol.size;
  }
  const uint64_t most = std::min(ledger().limits().device_memory, context_.card.memory);
  if (!module || variables > most) {
    ledger().stop(Ending::limit, warplab::format("The file's __device__ variables pass the device memory limit of {}.",
                                                 byte_size(most)));
  }
}

template <class T>
Server::Response Server::respond(const Answer<T>& answer, std::string payload) {
  Response response{{answer.error}, std::move(payload)};
  if constexpr (std::is_integral_v<T>) {
    response.reply.put(wire::Number{static_cast<uint64_t>(answer.value)});
  } else {
    response.reply.put(answer.value);
  }
  return response;
}

bool Server::send(Peer& peer, Response response) {
  if (ledger().stopped()) response.reply = {wire::kStop};
  response.reply.payload = static_cast<uint32_t>(std::min<size_t>(response.payload.size(), UINT32_MAX));
  const std::string whole = bytes_of(std::span<const wire::Reply>(&response.reply, 1)) + response.payload;
  return peer.write(std::as_bytes(std::span(whole.data(), sizeof(wire::Reply) + response.reply.payload)));
}

void Server::begin_call(Peer& peer, std::span<const uint64_t> arguments, const HostBlock& block, CopyAllowance copies) {
  host_block_ = block.bytes;
  transfers_.allow(copies);
  streams_.start_afresh();
  // If the program has gone, serve() will find that out.
  const wire::NextCall next{block.bytes.size(), block.result_offset, block.arguments};
  send(peer,
       respond(Answer<wire::NextCall>{cudaSuccess, next}, bytes_of(arguments) + bytes_of<std::byte>(block.bytes)));
}

Server::Pause Server::finish_call(Peer& peer, uint32_t payload) {
  if (payload != host_block_.size()) {
    ledger().stop_forged();
    return Pause::stopped;
  }
  return peer.read(std::exchange(host_block_, {})) ? Pause::ready : Pause::hung_up;
}

CallResult Server::take_result() {
  CallResult result = ledger().take();
  result.card = context_.card;
  result.transfer_us = context_.clock.take_transfer_us();
  result.timed_itself = std::exchange(timed_itself_, false);
  return result;
}

Server::Pause Server::serve(Peer& peer) {
  std::string payload;
  while (!ledger().stopped()) {
    wire::Request request;
    if (!peer.read(std::as_writable_bytes(std::span(&request, 1)))) return Pause::hung_up;
    if (request.tag == Op::ready && context_.graded) return finish_call(peer, request.payload);
    if (request.tag < Op::ready || request.tag > Op::fault || request.payload > wire::kMaxRequestPayload) {
      ledger().stop_forged();
      break;
    }
    payload.resize(request.payload);
    if (!peer.read(std::as_writable_bytes(std::span(payload)))) return Pause::hung_up;
    if (request.tag == Op::order) {
      streams_.apply(request.get<wire::Order>());
      continue;
    }

    bool alive = true;
    if (!ledger().spend_call() || (context_.sticky != cudaSuccess && needs_device(request.tag))) {
      alive = send(peer, respond(context_.sticky));
    } else if (request.tag == Op::fault) {
      last_words_.fault = request.get<wire::Fault>();
    } else if (request.tag == Op::copy) {
      alive = copy(peer, request.get<wire::Copy>());
    } else {
      alive = send(peer, answer(request, payload, peer));
    }
    if (!alive && !ledger().stopped()) return Pause::hung_up;
  }
  return Pause::stopped;
}

bool Server::copy(Peer& peer, const wire::Copy& copy) {
  if (copy.stream.only_checks()) return send(peer, respond(transfers_.plan(copy).error));
  streams_.submit(copy.stream);
  const Answer<wire::Route> route = transfers_.plan(copy);
  if (!send(peer, respond(route))) return false;
  if (!transfers_.stream(copy, route.value, peer)) {
    last_words_.unfinished_copy = copy;
    return false;
  }
  const bool done = route.error == cudaSuccess && copy.rows.width != 0 && copy.rows.height != 0;
  if (done && !transfers_.forbade_last() && !(context_.graded && route.value == wire::Route::within_host))
    streams_.add(copy);
  return true;
}

Server::Response Server::set(const wire::Set& set) {
  if (set.stream.only_checks()) return respond(transfers_.set(set));
  streams_.submit(set.stream);
  const cudaError_t error = transfers_.set(set);
  if (error == cudaSuccess) streams_.add(set);
  return respond(error);
}

Server::Response Server::answer(const wire::Request& request, const std::string& payload, Peer& peer) {
  switch (request.tag) {
    case Op::describe_device:
      return respond(Answer<wire::DeviceFacts>{cudaSuccess, {context_.card.memory, memory_.free_bytes()}},
                     context_.card.name.substr(0, wire::kMaxName - 1) + '\0');
    case Op::device_attribute: {
      const std::optional<int> value = attribute(context_.card, request.get<wire::DeviceAttribute>().attribute);
      return value ? respond(Answer<int>{cudaSuccess, *value}) : respond(cudaErrorInvalidValue);
    }
    case Op::allocate: {
      const auto wanted = request.get<wire::Allocate>();
      return respond(memory_.allocate(wanted.kind, wanted.size, wanted.original));
    }
    case Op::release: {
      const auto unwanted = request.get<wire::Release>();
      return respond(memory_.release(unwanted.kind, unwanted.address));
    }
    case Op::set: return set(request.get<wire::Set>());
    case Op::describe_pointer: {
      const auto pointer = request.get<wire::DescribePointer>();
      return respond(memory_.describe(pointer.address, pointer.for_kernels != 0));
    }
    case Op::blas: return blas(request.get<wire::Blas>(), payload);
    case Op::bad_capture:
      ledger().add(Violation::Kind::bad_capture, explain(request.get<wire::BadCapture>()));
      return {};
    case Op::allocate_array: return respond(textures_.allocate_array(request.get<wire::AllocateArray>().shape));
    case Op::bad_array_copy: textures_.explain(request.get<wire::BadArrayCopy>()); return {};
    case Op::create_texture: return respond(textures_.create(payload));
    case Op::destroy_texture: textures_.destroy(request.get<wire::DestroyTexture>().handle); return {};
    case Op::find_symbol: return respond(memory_.find_symbol(payload, request.get<wire::FindSymbol>().managed != 0));
    case Op::bad_symbol_copy: transfers_.explain(request.get<wire::BadSymbolCopy>()); return {};
    case Op::find_kernel: return find_kernel(payload);
    case Op::describe_kernel:
    case Op::allow_shared:
    case Op::occupancy:
    case Op::launch: return answer_about_kernel(request, payload, peer);
    case Op::error_fetched: ledger().mark_checked(); return {};
    case Op::clock: return clock(request.get<wire::Clock>());
    case Op::reset: return reset();
    case Op::ask_guards: return guards();
    case Op::touched: return touched(request.get<wire::Touched>(), payload);
    case Op::lost_output: lost_output_.unawaited_bytes += request.get<wire::LostOutput>().bytes; return {};
    case Op::no_such_device: no_such_device(request.get<wire::NoSuchDevice>().device); return {};
    case Op::refuse: refuse(payload); return {};
    default: ledger().stop_forged(); return {};
  }
}

Server::Response Server::answer_about_kernel(const wire::Request& request, const std::string& payload, Peer& peer) {
  Launchable* kernel = launcher_.kernel(request.get<wire::DescribeKernel>().kernel);  // They all begin with it.
  if (kernel == nullptr) {
    ledger().stop_forged();
    return {};
  }
  if (request.tag == Op::describe_kernel) {
    return respond(Answer<wire::KernelFacts>{cudaSuccess, launcher_.describe(*kernel)});
  }
  if (request.tag == Op::allow_shared) {
    return respond(launcher_.allow_shared(*kernel, request.get<wire::AllowShared>().bytes));
  }
  if (request.tag == Op::occupancy) {
    const auto asked = request.get<wire::Occupancy>();
    return respond(Answer<uint32_t>{
        cudaSuccess, launcher_.resident_blocks(*kernel, asked.block_threads, asked.dynamic_shared_bytes)});
  }

  const auto asked = request.get<wire::Launch>();
  const Configuration configuration{{asked.grid[0], asked.grid[1], asked.grid[2]},
                                    {asked.block[0], asked.block[1], asked.block[2]},
                                    asked.dynamic_shared_bytes,
                                    asked.cooperative != 0};
  if (asked.stream.only_checks()) return respond(Answer<int>{launcher_.check(*kernel, configuration), context_.sticky});
  streams_.submit(asked.stream);
  Answer<std::string> printed = launcher_.launch(*kernel, configuration, std::as_bytes(std::span(payload)));
  lost_output_.add_launch(printed.value, asked.printf_buffer);
  // A kernel could print its inputs, so a graded program must never see what it prints.
  if (context_.graded) peer.print(std::exchange(printed.value, {}));
  return respond(Answer<int>{printed.error, context_.sticky}, std::move(printed.value));
}

Server::Response Server::find_kernel(const std::string& name) {
  const Answer<uint64_t> number = launcher_.find(name);
  if (number.error != cudaSuccess && !context_.graded) {
    ledger().stop(Ending::unsupported,
                  warplab::format("The kernel {} comes from an object or a library that was compiled beforehand. Give "
                                  "warplab its source file instead.",
                                  printable_line(shortened(record::kernel_name(name), 200))));
  }
  if (number.error != cudaSuccess) return respond(number.error);
  static_assert(sizeof(device::Parameter) == sizeof(wire::Parameter));
  return respond(number, bytes_of<device::Parameter>(launcher_.kernel(number.value)->parameters));
}

Server::Response Server::blas(const wire::Blas& call, const std::string& payload) {
  streams_.submit(call.stream);
  const Answer<double> result = run_blas(payload, context_, memory_, streams_, image_.threads, library_calls_);
  return respond(Answer<wire::Real>{result.error, {result.value}});
}

Server::Response Server::clock(const wire::Clock& clock) {
  timed_itself_ = timed_itself_ || clock.shown != 0;
  if (clock.shown != 0) return respond(cudaSuccess);
  if (!context_.on_gpu) return respond(Answer<uint64_t>{cudaSuccess, context_.clock.record_event()});
  // A grade must not vary from run to run.
  if (context_.graded) return respond(Answer<uint64_t>{cudaSuccess, ticks_ += 1000});
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return respond(Answer<int64_t>{cudaSuccess, now.count()});
}

Server::Response Server::guards() {
  const MissingWaits& waits = streams_.waits();
  return respond(Answer<int>{cudaSuccess, waits.enabled() ? 1 : 0}, bytes_of<wire::Range>(waits.guards()));
}

Server::Response Server::touched(const wire::Touched& touch, const std::string& payload) {
  std::vector<uint64_t> calls(payload.size() / sizeof(uint64_t));
  std::copy_n(payload.data(), calls.size() * sizeof(uint64_t), reinterpret_cast<char*>(calls.data()));
  streams_.waits().touched(touch.address, calls);
  return guards();
}

Server::Response Server::reset() {
  if (context_.graded) {
    ledger().add(Violation::Kind::freed_buffer,
                 "Host code called cudaDeviceReset, which frees the caller's buffers with everything else. Remove it.");
  } else {
    context_.sticky = cudaSuccess;
    streams_.start_afresh();
    load();
  }
  return {};
}

void Server::no_such_device(int64_t device) {
  // In a lab a violation costs points, and this does no harm to the result.
  if (context_.graded) return;
  ledger().add(Violation::Kind::bad_argument,
               warplab::format(
                   "cudaSetDevice({}) failed with cudaErrorInvalidDevice, because warplab has only device 0.", device));
}

void Server::refuse(const std::string& call) {
  constexpr size_t kLongestName = 80;
  const bool plain = call.size() <= kLongestName &&
                     std::all_of(call.begin(), call.end(), [](unsigned char letter) { return std::isalnum(letter); });
  const std::optional<std::string> why = plain ? refusal(call) : std::nullopt;
  if (!why) return ledger().stop_forged();
  ledger().stop(Ending::unsupported, *why);
}

}  // namespace warplab::runtime
