#include "grader/analysis/unwritten/unwritten.hpp"

#include <utility>

namespace warplab::analysis {

bool Unwritten::begin(const Context& context) {
  context_ = &context;
  for (const Buffer* buffer : std::exchange(buffers_, {})) written_.erase(*buffer);
  return true;
}

ByteSet& Unwritten::written(const Buffer& buffer) {
  Written& written = written_[buffer];
  if (!std::exchange(written.listed, true)) buffers_.push_back(&buffer);
  return written.bytes;
}

void Unwritten::check(const Access& access) {
  const Buffer& buffer = access.buffer;
  const AccessSite& site = access.site;
  if (site.kind == AccessKind::load || (site.kind == AccessKind::atomic && (site.observes || !site.overwrites))) {
    check_read(access);
  }
  if (site.kind == AccessKind::load) return;
  ByteSet& bytes = written(buffer);
  for (const Run run : access.shape.runs()) {
    bytes.add(access.address - buffer.begin + access.shape.offset_of(run.lane),
              uint64_t{run.repeated ? 1U : run.lanes} * site.width);
  }
}

// A lane that reads some written bytes is let through, as when it copies a struct with its padding.
void Unwritten::check_read(const Access& access) {
  const Buffer& buffer = access.buffer;
  const Written* now = written_.find(buffer);
  const uint64_t end = access.address - buffer.begin + access.shape.high + 1;
  if (buffer.defined->has_all_below(end) || (now && now->bytes.has_all_below(end))) return;
  for (const int lane : Lanes(access.shape.active)) {
    const Address address = access.address + access.shape.offsets[lane];
    const auto has = [&](const ByteSet& bytes) { return bytes.has_any(address - buffer.begin, access.site.width); };
    if (has(*buffer.defined) || (now && has(now->bytes))) continue;
    const Thread thread{first_thread_.block, first_thread_.index + lane};
    FindingLog& log = context_->findings;
    if (device::Finding* finding = log.add(device::Hazard::uninitialised_global, thread, access.site.where)) {
      finding->message = log.describe(*finding, thread, access.site, buffer.place(address));
      finding->message += buffer.from_kernel ? ", which nothing has written yet. malloc does not clear memory."
                          : access.site.texel
                              ? ", which nothing has written yet. New memory is not cleared: look for a copy into it "
                                "that is missing, too small, or of depth 0."
                              : ", which nothing has written yet. cudaMalloc does not clear memory, even if it often "
                                "holds zeros: use cudaMemset, or write it before it is read.";
    }
    return;
  }
}

void Unwritten::merge(Unwritten& other) {
  for (const Buffer* buffer : other.buffers_) written(*buffer).take(other.written_[*buffer].bytes);
}

void Unwritten::report(device::LaunchReport& /*report*/) {
  for (const Buffer* buffer : std::exchange(buffers_, {})) {
    buffer->defined->take(written_[*buffer].bytes);
    written_[*buffer].listed = false;
    if (buffer->defined->is_full()) written_.erase(*buffer);
  }
}

void Unwritten::release(const Buffer& buffer) {
  std::erase(buffers_, &buffer);
  written_.erase(buffer);
}

}  // namespace warplab::analysis
