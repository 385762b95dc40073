#include "grader/grading/placed_case.hpp"

#include <algorithm>
#include <cstring>

#include "common/format.hpp"

namespace warplab::grading {
namespace {

/// Each buffer in host memory has so many bytes before and after it, which show an overrun.
constexpr size_t kFenceBytes = 256;
constexpr std::byte kFence{0xa5};

bool on_device(const course::Buffer& buffer) { return buffer.place == abi::Place::device; }

}  // namespace

PlacedCase::PlacedCase(host::Session& session, const course::Case& task)
    : session_(session), task_(task), downloads_(task.buffers.size()) {
  for (const course::Buffer& buffer : task.buffers) {
    uint64_t& first = first_bytes_.emplace_back();
    if (!on_device(buffer)) {
      first = block_.size() + kFenceBytes;
      block_.resize((first + buffer.before.size() + 2 * kFenceBytes - 1) / kFenceBytes * kFenceBytes, kFence);
      std::copy_n(buffer.before.data(), buffer.before.size(), block_.data() + first);
    } else if (!buffer.before.empty()) {
      const auto lead = static_cast<uint32_t>(buffer.halo * buffer.element_size);
      first = session.add_buffer({buffer.name, buffer.before.size(), lead, buffer.is_input(), 0, buffer.pattern});
      if (buffer.pattern.empty()) session.device().upload(first, buffer.before);
      session.device().take_written(first);
    }
  }
}

runtime::CallResult PlacedCase::call(host::CallOptions options) {
  options.copies = {task_.spec.copy_to_host, task_.spec.copy_on_device};
  options.host_block = {block_};
  for (size_t i = 0; i < task_.buffers.size(); ++i) {
    if (task_.buffers[i].place == abi::Place::returned) options.host_block.result_offset = first_bytes_[i];
  }
  std::vector<host::Argument> arguments;
  for (const course::Argument& argument : task_.arguments) {
    if (!argument.buffer) {
      arguments.push_back({argument.bits});
      continue;
    }
    const course::Buffer& buffer = task_.buffers.at(*argument.buffer);
    if (!on_device(buffer)) options.host_block.arguments |= 1U << arguments.size();
    arguments.push_back({first_bytes_[*argument.buffer] + buffer.halo * buffer.element_size});
  }
  runtime::CallResult result = session_.call(arguments, options);
  if (result.ending != runtime::Ending::returned) return result;
  if (const std::optional<runtime::Violation> overrun = host_overrun()) result.violations.push_back(*overrun);
  return result;
}

std::optional<runtime::Violation> PlacedCase::host_overrun() const {
  const auto intact = [&](size_t from) {
    return std::all_of(&block_[from], &block_[from] + kFenceBytes, [](std::byte byte) { return byte == kFence; });
  };
  for (size_t i = 0; i < task_.buffers.size(); ++i) {
    const course::Buffer& buffer = task_.buffers[i];
    if (on_device(buffer)) continue;
    const bool past_end = !intact(first_bytes_[i] + buffer.before.size());
    if (!past_end && intact(first_bytes_[i] - kFenceBytes)) continue;
    return runtime::Violation{runtime::Violation::Kind::out_of_bounds,
                              warplab::format("Host code, or a copy to the host, wrote {} of '{}', which has {}.",
                                              past_end ? "past the end" : "before the start", buffer.name,
                                              counted(buffer.before.size(), "byte"))};
  }
  return std::nullopt;
}

bool PlacedCase::is_exact(size_t index) {
  const course::Buffer& buffer = task_.buffers[index];
  const std::span<const std::byte> expected =
      buffer.expected().first(std::min(buffer.elements(), buffer.compared) * buffer.element_size);
  if (expected.empty()) return true;
  if (!on_device(buffer)) return std::memcmp(contents(index).data(), expected.data(), expected.size()) == 0;
  if (!session_.device().take_written(first_bytes_[index]) && buffer.after.empty()) return true;

  // Nearly every buffer is right, and that is quickest to find out a piece at a time, in memory that stays in the
  // cache.
  std::vector<std::byte> piece(std::min<size_t>(expected.size(), 1 << 20));
  for (size_t done = 0; done < expected.size(); done += piece.size()) {
    piece.resize(std::min(piece.size(), expected.size() - done));
    session_.device().download(piece, first_bytes_[index] + done);
    if (std::memcmp(piece.data(), expected.data() + done, piece.size()) != 0) return false;
  }
  return true;
}

std::span<const std::byte> PlacedCase::contents(size_t index) {
  const course::Buffer& buffer = task_.buffers[index];
  if (!on_device(buffer)) return std::span(block_).subspan(first_bytes_[index], buffer.before.size());
  course::Bytes& bytes = downloads_[index];
  if (bytes.size() != buffer.before.size()) {
    bytes = course::Bytes(buffer.before.size());
    session_.device().download(bytes.writable(), first_bytes_[index]);
  }
  return bytes;
}

}  // namespace warplab::grading
