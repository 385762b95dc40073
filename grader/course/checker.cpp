// Case::rejection: our side of abi::Judge.

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/course/case.hpp"
#include "grader/course/case_library.hpp"

namespace warplab::course {
namespace {

struct Hearing {
  const Case& task;
  const std::vector<std::span<const std::byte>>& contents;
  Complaint complaint;
  std::optional<std::string> rejection;

  static Hearing& of(void* self) { return *static_cast<Hearing*>(self); }

  const void* buffer(abi::BufferSpec& spec, abi::Moment moment) {
    for (size_t i = 0; i < task.buffers.size(); ++i) {
      const Buffer& found = task.buffers[i];
      if (found.name != spec.name) continue;
      if (found.element != spec.element || found.element_size != spec.element_size ||
          found.components != spec.components) {
        return complaint.make(warplab::format("make_case gave '{}' elements of another type", found.name));
      }
      spec.rows = found.rows;
      spec.cols = found.cols / found.components;
      spec.halo = found.halo / found.components;
      // Null would mean failure.
      if (found.before.empty()) return this;
      if (moment == abi::Moment::before) return found.before.data();
      return moment == abi::Moment::after ? contents[i].data() : found.expected().data();
    }
    return complaint.make(warplab::format("make_case made no buffer called '{}'", spec.name));
  }
};

}  // namespace

std::optional<std::string> Case::rejection(const std::vector<std::span<const std::byte>>& contents) const {
  if (!checker) return std::nullopt;
  Hearing hearing{*this, contents};
  const abi::Judge judge{
      .self = &hearing,
      .parameter =
          [](void* self, const char* name, int64_t* value) {
            return Hearing::of(self).complaint.find_parameter(Hearing::of(self).task.spec, name, *value);
          },
      .buffer = [](void* self, abi::BufferSpec* wanted,
                   abi::Moment moment) { return Hearing::of(self).buffer(*wanted, moment); },
      .reject = [](void* self, const char* message) { Hearing::of(self).rejection = printable_line(message); },
      .fail = [](void* self, const char* message) { Hearing::of(self).complaint.make(message); },
  };
  checker->run("checking " + spec.name(), hearing.complaint, [&] { checker->check_case(&judge); });
  return hearing.rejection;
}

}  // namespace warplab::course
