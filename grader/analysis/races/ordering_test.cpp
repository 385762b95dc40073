#include <random>

#include "grader/analysis/races/races.hpp"
#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

constexpr uint32_t kTrialBlocks = 3, kTrialWarps = 2;

/// Plays random fences, flags and barriers to the detector, and draws them as a graph with the edges that the PTX ISA
/// gives: program order, barriers, and a release pattern that synchronises with an acquire pattern.
class HandOvers {
 public:
  explicit HandOvers(uint32_t seed) : random_(seed) {}

  /// Thread 0 writes a word, and in the end another reads it. Returns whether the graph orders the two.
  bool play() {
    add(Event::data, 0);
    stage_.touch(stage_.data, kStore, 100, 0, 1);
    for (int step = 0; step < 24; ++step) {
      const uint32_t thread = random_() % (kTrialBlocks * kTrialWarps) * (step > 2), choice = random_() % 8;
      if (choice == 0) {
        add(Event::barrier, thread);
        stage_.observer.barrier({0b11, 0b11, /*whole_block=*/random_() % 2 == 0});
      } else if (choice < 4) {
        const bool whole_device = random_() % 3 != 0;
        add(whole_device ? Event::device_fence : Event::block_fence, thread);
        stage_.observer.fence({1, whole_device});
      } else {
        const uint32_t flag = random_() % 2;
        add(Event::atomic, thread, flag);
        stage_.touch(stage_.data, kAtomic, flag, 0, 1);
      }
    }
    add(Event::data, 1 + random_() % (kTrialBlocks * kTrialWarps - 1));
    stage_.touch(stage_.data, kLoad, 100, 0, 1);

    const bool ordered =
        closure([&](size_t a, size_t b) { return is_local(a, b) || synchronises(a, b); }).front().back();
    EXPECT_EQ(stage_.finish().findings.empty(), ordered);
    return ordered;
  }

 private:
  struct Event {
    enum Kind : uint8_t { data, barrier, block_fence, device_fence, atomic };
    Kind kind;
    uint32_t thread, flag;

    uint32_t block() const { return thread / kTrialWarps; }
  };
  using Relation = std::vector<std::vector<bool>>;

  void add(Event::Kind kind, uint32_t thread, uint32_t flag = 0) {
    events_.push_back({kind, thread, flag});
    stage_.switch_to(thread / kTrialWarps, thread % kTrialWarps);
  }

  template <class Edge>
  Relation closure(Edge edge) const {
    Relation path(events_.size(), std::vector<bool>(events_.size()));
    for (size_t b = 0; b < events_.size(); ++b) {
      for (size_t last = 0; last < b; ++last) {
        if (!edge(last, b)) continue;
        for (size_t a = 0; a <= last; ++a) path[a][b] = path[a][b] || a == last || path[a][last];
      }
    }
    return path;
  }

  bool is_local(size_t a, size_t b) const {
    const Event &x = events_[a], &y = events_[b];
    return x.thread == y.thread || (x.block() == y.block() && (x.kind == Event::barrier || y.kind == Event::barrier));
  }

  bool synchronises(size_t a, size_t b) {
    const bool same_block = events_[a].block() == events_[b].block();
    for (const size_t fence : {a, b}) {
      const Event::Kind kind = events_[fence].kind;
      if (kind != Event::device_fence && !(kind == Event::block_fence && same_block)) return false;
    }
    if (local_.empty()) local_ = closure([&](size_t x, size_t y) { return is_local(x, y); });
    for (size_t write = a; write < b; ++write) {
      for (size_t read = write + 1; read < b; ++read) {
        const Event &w = events_[write], &r = events_[read];
        if (w.kind == Event::atomic && r.kind == Event::atomic && w.flag == r.flag && local_[a][write] &&
            local_[read][b])
          return true;
      }
    }
    return false;
  }

  std::mt19937 random_;
  Stage<Races> stage_{kTrialBlocks, kTrialWarps};
  std::vector<Event> events_;
  Relation local_;
};

TEST(Ordering, AgreesWithAGraphOfTheMemoryModel) {
  constexpr int kTrials = 1500;
  int ordered = 0;
  for (int seed = 0; seed < kTrials && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    ordered += HandOvers(seed).play();
  }
  EXPECT_GT(ordered, kTrials / 10);
  EXPECT_LT(ordered, kTrials * 9 / 10);
}

TEST(Clocks, AJoinHasTheLaterTimeOfEachKey) {
  std::mt19937 random(5);
  Clocks clocks;
  std::vector<std::pair<Clock, std::array<Time, 64>>> made;
  for (int i = 0; i < 2000; ++i) {
    if (i < 10 || random() % 3 == 0) {
      const uint64_t key = random() % 64;
      const Time time = 1 + random() % 1000;
      made.emplace_back(clocks.single(key * 77, {time}), std::array<Time, 64>{}).second[key] = time;
      continue;
    }
    auto [clock, times] = made[random() % made.size()];
    const auto [other, other_times] = made[random() % made.size()];
    clock = clocks.join(clock, other);
    for (uint64_t key = 0; key < 64; ++key) {
      times[key] = std::max(times[key], other_times[key]);
      ASSERT_EQ(clocks.find(clock, key * 77).all, times[key]) << i;
    }
    made.emplace_back(clock, times);
  }
}

}  // namespace
}  // namespace warplab::analysis
