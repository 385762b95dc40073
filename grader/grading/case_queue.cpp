#include "grader/grading/case_queue.hpp"

#include "common/format.hpp"
#include "common/hash.hpp"

namespace warplab::grading {
namespace {

void make_all(const course::Lab& lab, const std::shared_future<course::CaseMaker>& loaded,
              const std::vector<uint64_t>& seeds, std::vector<std::promise<course::Case>> promises) {
  size_t index = 0;
  try {
    const course::CaseMaker& maker = loaded.get();
    for (; index < promises.size(); ++index) {
      promises[index].set_value(maker.make(lab.cases[index], seeds[index]));
    }
  } catch (...) {
    for (; index < promises.size(); ++index) promises[index].set_exception(std::current_exception());
  }
}

}  // namespace

CaseQueue::CaseQueue(const course::Lab& lab, uint64_t seed, const std::string& source_hash, std::optional<size_t> only)
    : maker_(std::async(std::launch::deferred, [&lab] { return course::CaseMaker(lab); })) {
  std::vector<std::promise<course::Case>> promises(lab.cases.size());
  for (std::promise<course::Case>& promise : promises) cases_.push_back(promise.get_future());
  std::vector<uint64_t> seeds;
  for (size_t i = 0; i < lab.cases.size(); ++i) {
    const bool on_guard = !only && (lab.cases[i].counted || lab.cases[i].hidden || i + 1 == lab.cases.size());
    const bool steady = seed == kStudySeed && !on_guard;
    seeds.push_back(hash64(warplab::format("{} {} {}", seed, steady ? "" : source_hash, only.value_or(i))));
  }
  making_ = std::async(std::launch::async, make_all, std::cref(lab), maker_, std::move(seeds), std::move(promises));
}

}  // namespace warplab::grading
