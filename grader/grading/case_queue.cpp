#include "grader/grading/case_queue.hpp"

#include "common/format.hpp"
#include "common/hash.hpp"

namespace warplab::grading {
namespace {

void make_all(const course::Lab& lab, const std::shared_future<course::CaseMaker>& loaded, const std::string& seed,
              std::vector<std::promise<course::Case>> promises) {
  size_t index = 0;
  try {
    const course::CaseMaker& maker = loaded.get();
    for (; index < promises.size(); ++index) {
      promises[index].set_value(maker.make(lab.cases[index], hash64(warplab::format("{} {}", seed, index))));
    }
  } catch (...) {
    for (; index < promises.size(); ++index) promises[index].set_exception(std::current_exception());
  }
}

}  // namespace

CaseQueue::CaseQueue(const course::Lab& lab, uint64_t seed, const std::string& source_hash)
    : maker_(std::async(std::launch::deferred, [&lab] { return course::CaseMaker(lab); })) {
  std::vector<std::promise<course::Case>> promises(lab.cases.size());
  for (std::promise<course::Case>& promise : promises) cases_.push_back(promise.get_future());
  making_ = std::async(std::launch::async, make_all, std::cref(lab), maker_,
                       warplab::format("{} {}", seed, source_hash), std::move(promises));
}

}  // namespace warplab::grading
