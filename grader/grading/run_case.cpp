#include "grader/grading/run_case.hpp"

#include <algorithm>
#include <cstring>

#include "grader/grading/mismatch.hpp"

namespace warplab::grading {
namespace {

/// Nearly every buffer is right, and that is quickest to find out a piece at a time, in memory that stays in the cache.
bool holds_exactly(device::Device& device, device::Address first_byte, std::span<const std::byte> expected) {
  std::vector<std::byte> piece(std::min<size_t>(expected.size(), 1 << 20));
  for (size_t done = 0; done < expected.size(); done += piece.size()) {
    piece.resize(std::min(piece.size(), expected.size() - done));
    device.download(piece, first_byte + done);
    if (std::memcmp(piece.data(), expected.data() + done, piece.size()) != 0) return false;
  }
  return true;
}

std::optional<Mismatch> inspect(device::Device& device, device::Address first_byte, const course::Buffer& buffer,
                                const course::Case& task, bool explain) {
  if (!device.take_written(first_byte) && buffer.after.empty()) return std::nullopt;
  if (holds_exactly(device, first_byte, buffer.expected())) return std::nullopt;
  course::Bytes actual(buffer.before.size());
  device.download(actual.writable(), first_byte);
  if (explain) return compare(buffer, actual, task.buffers);
  return is_right(buffer, actual) ? std::nullopt : std::optional(Mismatch{.buffer = buffer.name});
}

}  // namespace

bool CaseRun::right() const {
  return call.ending == runtime::Ending::returned && call.violations.empty() && call.invalid_launches.empty() &&
         !mismatch;
}

CaseRun run_case(host::Session& session, const course::Case& task, const RunOptions& options) {
  std::vector<device::Address> first_bytes;
  for (const course::Buffer& buffer : task.buffers) {
    const auto lead = static_cast<uint32_t>(buffer.halo * buffer.element_size);
    first_bytes.push_back(
        session.add_buffer({buffer.name, buffer.before.size(), lead, buffer.is_input(), 0, buffer.pattern}));
    if (buffer.pattern.empty()) session.device().upload(first_bytes.back(), buffer.before);
    session.device().take_written(first_bytes.back());
  }
  std::vector<host::Argument> arguments;
  for (const course::Argument& argument : task.arguments) {
    if (argument.buffer) {
      const course::Buffer& buffer = task.buffers.at(*argument.buffer);
      arguments.push_back({first_bytes[*argument.buffer] + buffer.halo * buffer.element_size});
    } else {
      arguments.push_back({argument.bits});
    }
  }

  if (options.before_call) options.before_call();
  CaseRun run{session.call(arguments, options.call)};
  if (run.call.ending != runtime::Ending::returned) return run;
  if (options.after_call) options.after_call();

  for (const bool outputs : {true, false}) {
    for (size_t i = 0; options.inspect && i < task.buffers.size() && !run.mismatch; ++i) {
      if (task.buffers[i].after.empty() == outputs) continue;
      run.mismatch = inspect(session.device(), first_bytes[i], task.buffers[i], task, options.explain);
    }
  }
  session.release_buffers();
  return run;
}

}  // namespace warplab::grading
