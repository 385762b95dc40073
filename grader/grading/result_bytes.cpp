#include "grader/grading/result_bytes.hpp"

#include <algorithm>
#include <concepts>
#include <memory>
#include <tuple>
#include <utility>

#include "grader/device/codec.hpp"

namespace warplab::grading {
namespace {

using SharedRecord = std::shared_ptr<const record::LaunchRecord>;

// The codec finds a struct's members by itself, unless the struct has a base.
auto members_of(CountedCase& c) {
  return std::tie(static_cast<record::Run&>(c), c.name, c.parameters, c.job_load_bytes, c.job_write_bytes, c.totals,
                  c.fill, c.job_flops);
}
auto members_of(BenchCase& c) {
  return std::tie(static_cast<CountedCase&>(c), c.estimated, c.extrapolated, c.time_us, c.share_of_copy, c.failure,
                  c.where, c.diagnoses);
}

struct AnyMember {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class T, class... Members>
constexpr bool has_more_than(const std::tuple<Members...>* /*listed*/) {
  return requires { T{std::declval<Members>()..., AnyMember{}}; };
}

template <class T>
using MembersOf = decltype(members_of(std::declval<T&>()));
static_assert(!has_more_than<CountedCase>(static_cast<MembersOf<CountedCase>*>(nullptr)), "Add it to members_of.");
static_assert(!has_more_than<BenchCase>(static_cast<MembersOf<BenchCase>*>(nullptr)), "Add it to members_of.");

template <class T>
concept HasBase = std::derived_from<T, CountedCase>;

/// The records come first, each once. After that a pointer to one is its number, from 1.
class ResultWriter : public device::codec::BasicWriter<ResultWriter> {
 public:
  explicit ResultWriter(const Result& result) {
    const auto add = [&](const record::Run& run) {
      for (const record::FoldedLaunch& launch : record::fold(run.launches)) records_.push_back(launch.record);
    };
    std::for_each(result.counted.begin(), result.counted.end(), add);
    if (result.bench) add(*result.bench);
    put(uint64_t{records_.size()});
    for (const record::LaunchRecord* record : records_) put(*record);
    put(result);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (HasBase<T>) {
      std::apply([this](const auto&... member) { (this->put(member), ...); }, members_of(const_cast<T&>(value)));
    } else {
      BasicWriter::put(value);
    }
  }
  void put(const SharedRecord& record) { put(record.get()); }
  void put(const record::LaunchRecord* record) {
    const auto found = std::find(records_.begin(), records_.end(), record);
    put(static_cast<uint64_t>(found == records_.end() ? 0 : found - records_.begin() + 1));
  }

 private:
  std::vector<const record::LaunchRecord*> records_;
};

class ResultReader : public device::codec::BasicReader<ResultReader> {
 public:
  explicit ResultReader(std::string_view bytes) : BasicReader(bytes) {
    std::vector<record::LaunchRecord> records;
    get(records);
    for (record::LaunchRecord& record : records) {
      records_.push_back(std::make_shared<record::LaunchRecord>(std::move(record)));
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (HasBase<T>) {
      std::apply([this](auto&... member) { (this->get(member), ...); }, members_of(value));
    } else if constexpr (std::is_enum_v<T>) {
      std::underlying_type_t<T> number{};
      get(number);
      value = T{number};
    } else {
      BasicReader::get(value);
    }
  }
  void get(SharedRecord& record) {
    uint64_t number = 0;
    get(number);
    record = records_.at(number);
  }
  void get(const record::LaunchRecord*& record) {
    SharedRecord shared;
    get(shared);
    record = shared.get();
  }

 private:
  std::vector<SharedRecord> records_{nullptr};
};

}  // namespace

std::string to_bytes(const Result& result) { return std::move(ResultWriter(result).bytes); }

Result result_from_bytes(std::string_view bytes) {
  ResultReader reader(bytes);
  Result result;
  reader.get(result);
  reader.finish();
  return result;
}

}  // namespace warplab::grading
