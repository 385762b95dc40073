#include "grader/runtime/transfers.hpp"

#include <algorithm>
#include <vector>

#include "common/format.hpp"

namespace warplab::runtime {
namespace {

constexpr uint64_t kPieceBytes = 1 << 20;
/// Each row is a message to the worker, which takes about as long as moving this many bytes.
constexpr uint64_t kRowCost = 32 << 10;

constexpr std::string_view kRowsOverlap = "its width is more than a pitch. Both are in bytes";

/// From the first byte of the first row to the last of the last. Saturates.
uint64_t extent(wire::Rows rows, uint64_t pitch) {
  uint64_t bytes = 0;
  const bool overflows =
      __builtin_mul_overflow(rows.height - 1, pitch, &bytes) || __builtin_add_overflow(bytes, rows.width, &bytes);
  return overflows ? UINT64_MAX : bytes;
}

/// Rows that follow one another with no gap are one row.
wire::Rows joined(wire::Rows rows, uint64_t pitch) {
  return pitch == rows.width ? wire::Rows{extent(rows, pitch), 1} : rows;
}

}  // namespace

std::optional<bool> Transfers::on_device(std::string_view call, const End& end, wire::Rows rows) {
  // A GPU's addresses belong to another process, and may happen to be the program's too: there, believe the caller.
  const Block* block = end.must_be_host && context_.on_gpu ? nullptr : memory_.find(end.address);
  const uint64_t bytes = extent(rows, end.pitch);
  std::string fault;
  if (end.address == 0) {
    fault = "is a null pointer";
  } else if (block == nullptr && end.must_be_device) {
    fault = "is not in device memory. It is a host pointer, has been freed, or lies outside its allocation";
  } else if (block != nullptr && !block->holds(end.address, bytes)) {
    fault =
        warplab::format("is too small: the call covers {} from byte {} of '{}', which has {}", counted(bytes, "byte"),
                        grouped(end.address - block->first), block->name, grouped(block->size));
  } else {
    return block != nullptr && !Arena::holds(end.address);
  }
  context_.ledger.add(Violation::Kind::out_of_bounds,
                      warplab::format("A {} failed with cudaErrorInvalidValue and did nothing, because its {} {}.",
                                      call, end.role, fault));
  return std::nullopt;
}

void Transfers::turn_down(std::string_view call, std::string_view why) {
  context_.ledger.add(Violation::Kind::bad_argument,
                      warplab::format("A {} failed and did nothing, because {}.", call, why));
}

void Transfers::explain(const wire::BadSymbolCopy& copy) {
  using Why = wire::BadSymbolCopy::Why;
  constexpr std::string_view kCall = "copy to or from a symbol";
  switch (copy.why) {
    case Why::no_symbol:
      return turn_down(
          kCall, "it was given no __device__ or __constant__ variable. Pass the variable itself, without & or quotes");
    case Why::past_the_end: return turn_down(kCall, "its offset, which is in bytes, is past the variable's end");
    default: return turn_down(kCall, "its cudaMemcpyKind puts the variable on the host");
  }
}

bool Transfers::spend(wire::Rows rows) {
  return context_.ledger.spend_transfer(extent(rows, std::max(rows.width, kRowCost)));
}

bool Transfers::permit(const wire::Copy& copy, bool to_device) {
  const uint64_t bytes = copy.rows.width * copy.rows.height, most = to_device ? allowed_.on_device : allowed_.to_host;
  uint64_t& copied = to_device ? copied_.on_device : copied_.to_host;
  if (bytes <= most - copied) {
    copied += bytes;
    return true;
  }
  const char* way = to_device ? "within the device" : "to the host";
  std::string rule =
      "In the labs, kernels must do the work: the host may only upload constants, allocate scratch space and use "
      "cudaMemset.";
  if (most > 0) {
    rule = warplab::format("This lab lets a call copy {} {}, and {} had been copied already.", counted(most, "byte"),
                           way, grouped(copied));
  } else if (allowed_.to_host > 0 || allowed_.on_device > 0) {
    rule = warplab::format("This lab allows no copies {}.", way);
  }
  context_.ledger.add(
      Violation::Kind::device_read,
      warplab::format("Host code copied {} from '{}' to the {} with cudaMemcpy, which was not carried out. {}",
                      counted(bytes, "byte"), memory_.find(copy.from)->name, to_device ? "device" : "host", rule));
  return false;
}

Answer<wire::Route> Transfers::plan(const wire::Copy& copy) {
  if (copy.kind > cudaMemcpyDefault) {
    turn_down("cudaMemcpy", "its direction is no cudaMemcpyKind");
    return {cudaErrorInvalidMemcpyDirection};
  }
  if (copy.rows.width == 0 || copy.rows.height == 0) return {};
  if (copy.rows.width > std::min(copy.to_pitch, copy.from_pitch)) {
    turn_down("cudaMemcpy2D", kRowsOverlap);
    return {cudaErrorInvalidPitchValue};
  }

  const bool told = copy.kind != cudaMemcpyDefault;
  const bool to_device = copy.kind == cudaMemcpyHostToDevice || copy.kind == cudaMemcpyDeviceToDevice;
  const bool from_device = copy.kind == cudaMemcpyDeviceToHost || copy.kind == cudaMemcpyDeviceToDevice;
  if (to_device != from_device && copy.to != 0 && copy.from != 0 && (memory_.find(copy.to) != nullptr) != to_device &&
      (memory_.find(copy.from) != nullptr) != from_device) {
    context_.ledger.add(
        Violation::Kind::out_of_bounds,
        warplab::format("A cudaMemcpy failed with cudaErrorInvalidValue and did nothing, because it says "
                        "{} and its pointers go the other way. The destination comes first.",
                        to_device ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost"));
    return {cudaErrorInvalidValue};
  }
  const auto to = on_device(
      "cudaMemcpy", {"destination", copy.to, copy.to_pitch, to_device, told && !to_device && copy.to_unmapped == 0},
      copy.rows);
  if (!to) return {cudaErrorInvalidValue};
  const auto from = on_device(
      "cudaMemcpy",
      {"source", copy.from, copy.from_pitch, from_device, told && !from_device && copy.from_unmapped == 0}, copy.rows);
  if (!from) return {cudaErrorInvalidValue};
  if (copy.stream.only_checks()) return {};
  if (!*to && !*from) return {cudaSuccess, wire::Route::within_host};

  forbade_last_ = *from && context_.graded && !permit(copy, *to);
  if (forbade_last_) return {};
  const wire::Rows rows = (*to && *from && copy.to_pitch != copy.from_pitch)
                              ? copy.rows
                              : joined(copy.rows, *to ? copy.to_pitch : copy.from_pitch);
  if (!spend(rows)) return {};
  if (*to != *from) {
    context_.clock.moved_with_host(rows.width * rows.height);
    if (*from) context_.ledger.mark_download();
    return {cudaSuccess, *to ? wire::Route::upload : wire::Route::download};
  }
  context_.clock.moved_on_device(2 * rows.width * rows.height, context_.card);
  for (uint64_t row = 0; row < rows.height; ++row) {
    context_.device.copy(copy.to + row * copy.to_pitch, copy.from + row * copy.from_pitch, rows.width);
  }
  return {};
}

bool Transfers::stream(const wire::Copy& copy, wire::Route route, Peer& peer) {
  const bool upload = route == wire::Route::upload;
  if (!upload && route != wire::Route::download) return true;
  const uint64_t pitch = upload ? copy.to_pitch : copy.from_pitch;
  const wire::Rows rows = joined(copy.rows, pitch);
  std::vector<std::byte> buffer(std::min(rows.width, kPieceBytes));
  for (uint64_t row = 0; row < rows.height; ++row) {
    for (uint64_t done = 0; done < rows.width; done += buffer.size()) {
      const std::span piece(buffer.data(), std::min<uint64_t>(buffer.size(), rows.width - done));
      if (upload) {
        if (!peer.read(piece)) return false;
        context_.device.upload(copy.to + row * pitch + done, piece);
      } else {
        context_.device.download(piece, copy.from + row * pitch + done);
        if (!peer.write(piece)) return false;
      }
    }
  }
  return true;
}

cudaError_t Transfers::set(const wire::Set& set) {
  if (set.rows.width == 0 || set.rows.height == 0) return cudaSuccess;
  if (set.rows.width > set.pitch) {
    turn_down("cudaMemset2D", kRowsOverlap);
    return cudaErrorInvalidValue;
  }
  if (!on_device("cudaMemset", {"destination", set.to, set.pitch, true}, set.rows)) return cudaErrorInvalidValue;
  if (set.stream.only_checks()) return cudaSuccess;
  const wire::Rows rows = joined(set.rows, set.pitch);
  if (!spend(rows)) return cudaSuccess;
  context_.clock.moved_on_device(rows.width * rows.height, context_.card);
  for (uint64_t row = 0; row < rows.height; ++row) {
    context_.device.set(set.to + row * set.pitch, static_cast<std::byte>(set.value), rows.width);
  }
  return cudaSuccess;
}

}  // namespace warplab::runtime
