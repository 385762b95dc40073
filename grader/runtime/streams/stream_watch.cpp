#include "grader/runtime/streams/stream_watch.hpp"

namespace warplab::runtime {

void StreamWatch::start_afresh() {
  order_ = {};
  races_.start_afresh();
  waits_.start_afresh();
}

void StreamWatch::apply(const wire::Order& order) {
  order_.apply(order);
  if (!order.stream.is_legacy()) races_.start_looking();
  races_.forget_finished();
  waits_.forget_finished();
}

void StreamWatch::add(const record::LaunchRecord& launch) {
  races_.add(launch);
  waits_.add(launch);
}

void StreamWatch::add(const wire::Copy& copy) {
  races_.add(copy);
  if (context_.graded) return;
  const Block *to = memory_.find(copy.to), *from = memory_.find(copy.from);
  const auto is = [](const Block* block, wire::Memory kind) { return block != nullptr && block->kind == kind; };
  const bool on_device = is(from, wire::Memory::device) || is(from, wire::Memory::managed) ||
                         is(to, wire::Memory::device) || is(to, wire::Memory::managed);
  // Even in its asynchronous form, CUDA finishes a copy into pageable memory, or within the host, before it returns.
  if ((to == nullptr && copy.to_registered == 0) || !on_device) {
    apply({{}, wire::Order::Step::finish_stream, copy.stream});
  } else if (from != nullptr) {
    waits_.add(copy);
  }
}

void StreamWatch::add(const wire::Set& set) {
  races_.add(set);
  waits_.add(set);
}

void StreamWatch::add(const LibraryAccess& access) {
  races_.add(access);
  waits_.add(access);
}

}  // namespace warplab::runtime
