#include "grader/grading/run_case.hpp"

#include <algorithm>
#include <cstring>

#include "common/format.hpp"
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

/// Values that nothing else explains, after a kernel has read global memory that held poison.
void blame_unwritten_memory(const runtime::CallResult& call, Mismatch& mismatch) {
  using enum Wrongness;
  const record::Hazard* read = first_hazard(call, device::Hazard::uninitialised_global);
  if (read == nullptr || !(mismatch.kind == other || mismatch.kind == uninitialised || mismatch.kind == not_a_number))
    return;
  mismatch.kind = never_cleared;
  mismatch.explanation = warplab::format(
      "The scratch memory in {} was never cleared: line {} uses it before anything has written it. Fresh memory holds "
      "poison here, and on a "
      "card whatever was left in it. Clear it with cudaMemset first, or write every element that is read.",
      read->finding.buffer, read->finding.where.line);
}

}  // namespace

const record::Hazard* first_hazard(const runtime::CallResult& call, device::Hazard kind) {
  const auto found = std::find_if(call.hazards.begin(), call.hazards.end(),
                                  [&](const record::Hazard& hazard) { return hazard.finding.kind == kind; });
  return found == call.hazards.end() ? nullptr : &*found;
}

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
  if (run.mismatch && options.explain) blame_unwritten_memory(run.call, *run.mismatch);
  session.release_buffers();
  return run;
}

}  // namespace warplab::grading
