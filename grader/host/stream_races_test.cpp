#include <gmock/gmock.h>

#include "grader/backend/worker.hpp"
#include "grader/host/session.hpp"
#include "grader/host/testdata/build.hpp"
#include "grader/host/testdata/streams.hpp"

namespace warplab::host {
namespace {

using testing::HasSubstr;
using enum Stream;
using enum Work;

const Program& pairs() {
  static const Program program = test_program("streams", "run_pair");
  return program;
}

/// All of a test's pairs are calls in one process, so each also shows that the calls before it are forgotten.
class Streams : public testing::Test {
 protected:
  Streams() { session.device().set(data, std::byte{0}, 32); }

  /// "race", "warning" or "none".
  std::string between(Work first, Stream first_in, Between what, Work second, Stream second_in) {
    const Argument arguments[] = {Argument::of(data), Argument::of(first),  Argument::of(first_in),
                                  Argument::of(what), Argument::of(second), Argument::of(second_in)};
    const runtime::CallResult result = session.call(arguments);
    EXPECT_EQ(result.ending, runtime::Ending::returned) << result.message;
    for (const record::Hazard& hazard : result.hazards) {
      found = hazard.finding;
      if (found.kind == device::Hazard::race) return "race";
    }
    return result.hazards.empty() ? "none" : "warning";
  }
  std::string write_then_read(Stream first, Between what, Stream second) {
    return between(write_one, first, what, Work::read, second);
  }
  std::string unordered(Work first, Work second) {
    return between(first, blocking, Between::nothing, second, blocking);
  }

  backend::Worker worker{backend::Worker::Kind::emulator};
  Session session{pairs(), worker, cards::find_card("h100")};
  device::Address data = session.add_buffer({"data", 32});
  device::Finding found;
};

TEST_F(Streams, EventsAndWaitsOrderThem) {
  for (const Between what : {Between::event, Between::event_by_way_of_a_third_stream, Between::event_after_very_many,
                             Between::stream_synchronize, Between::stream_query, Between::event_synchronize,
                             Between::device_synchronize, Between::host_function, Between::free}) {
    for (const Stream kind : {blocking, non_blocking}) {
      EXPECT_EQ(write_then_read(kind, what, kind), "none") << static_cast<int>(what);
    }
  }
}

TEST_F(Streams, AWaitForSomethingElseDoesNot) {
  for (const Between what :
       {Between::nothing, Between::event_recorded_too_early, Between::event_recorded_again_elsewhere,
        Between::wait_in_the_wrong_stream, Between::wrong_stream_synchronize, Between::stream_ordered_free}) {
    EXPECT_EQ(write_then_read(blocking, what, blocking), "race") << static_cast<int>(what);
  }
}

TEST_F(Streams, TheLegacyDefaultStreamOrdersOnlyBlockingOnes) {
  for (const Stream kind : {legacy, per_thread, blocking, non_blocking}) {
    const char* expected = kind == non_blocking ? "race" : "none";
    EXPECT_EQ(write_then_read(legacy, Between::nothing, kind), expected);
    EXPECT_EQ(write_then_read(kind, Between::nothing, legacy), expected);
    for (const Between what : {Between::default_stream_launch, Between::default_stream_event,
                               Between::default_stream_synchronize, Between::plain_copy}) {
      EXPECT_EQ(write_then_read(kind, what, blocking), expected) << static_cast<int>(what);
    }
  }
  EXPECT_EQ(write_then_read(per_thread, Between::nothing, per_thread), "none");
  EXPECT_EQ(write_then_read(per_thread, Between::nothing, blocking), "race");
}

TEST_F(Streams, TheHostWaitsForAPlainCopyButNotForAPlainMemset) {
  EXPECT_EQ(between(upload_ones, legacy, Between::nothing, Work::read, non_blocking), "none");
  EXPECT_EQ(between(clear, legacy, Between::nothing, Work::read, non_blocking), "race");
  EXPECT_THAT(found.message, HasSubstr("cudaStreamNonBlocking"));
}

TEST_F(Streams, AccessesConflictAsTheyDoWithinALaunch) {
  EXPECT_EQ(unordered(Work::read, Work::read), "none");
  EXPECT_EQ(unordered(add, add), "none");
  EXPECT_EQ(unordered(add_by_swapping, add_by_swapping), "none");
  EXPECT_EQ(unordered(write_one, write_neighbours), "none");
  EXPECT_EQ(unordered(clear_rows, write_neighbours), "none");
  EXPECT_EQ(unordered(write_one, write_one), "warning");
  EXPECT_EQ(unordered(clear, clear_rows), "warning");
  EXPECT_EQ(unordered(upload_ones, write_one), "warning");
  EXPECT_EQ(unordered(write_one, write_two), "race");
  EXPECT_EQ(unordered(upload_ones, write_two), "race");
  EXPECT_EQ(unordered(Work::read, clear), "race");
  EXPECT_EQ(unordered(add, Work::read), "race");
  EXPECT_EQ(unordered(clear, add), "race");
}

TEST_F(Streams, AFindingHasBothLinesAndTheElement) {
  ASSERT_EQ(unordered(write_neighbours, clear), "race");
  // The kernel's `data` starts one element into the buffer, and the index is the kernel's own.
  EXPECT_THAT(found.message, HasSubstr("A cudaMemset writes `data[6]`, which the kernel `write` writes"));
  EXPECT_EQ(found.offset, 28);
  const int write_line = found.where.line;
  ASSERT_EQ(unordered(write_one, Work::read), "race");
  EXPECT_EQ(found.other.line, write_line);
  EXPECT_EQ(found.where.line, write_line - 2);
}

}  // namespace
}  // namespace warplab::host
