#include "grader/course/case.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/course/case_library.hpp"
#include "grader/course/data_file.hpp"
#include "grader/course/noise.hpp"

namespace warplab::course {
namespace {

constexpr int64_t kLargestCase = int64_t{2} << 30;
/// Half of what a submission's process may have.
constexpr int64_t kMostHostBytes = int64_t{512} << 20;
constexpr size_t kPatternBytes = 1 << 20;
constexpr size_t kMostArguments = 32;

/// Our side of abi::Grader.
struct Builder {
  const CaseLibrary& library;
  Case made;
  uint64_t state = 0;
  bool only_timed = false, knows_it = false;
  bool has_job = false, expects = false;
  std::optional<abi::BufferSpec> returns;  ///< Set by the call.
  double host_bytes = 0;
  std::vector<std::vector<unsigned char>> files;
  Buffer no_buffer;
  Complaint complaint;

  static Builder& of(void* self) { return *static_cast<Builder*>(self); }
  std::nullptr_t fail(const std::string& message) { return complaint.make(message); }
  /// Null would mean failure, so an empty buffer has some other address.
  void* address_of(const Bytes& bytes) { return bytes.empty() ? static_cast<void*>(this) : bytes.data(); }

  Buffer& buffer_at(int32_t number) {
    if (number >= 0) return made.buffers[number];
    fail("this takes one of the case's inputs or outputs, and not a file");
    return no_buffer;
  }

  void* add_buffer(const abi::BufferSpec& spec) {
    const std::string name = spec.name;
    if (spec.rows < 0 || spec.cols < 0 || spec.halo < 0) return fail("the buffer '" + name + "' has a negative size");
    const double bytes =
        (static_cast<double>(spec.rows) * spec.cols + 2.0 * spec.halo) * spec.components * spec.element_size;
    if (bytes + made.bytes() > kLargestCase) return fail("its buffers take over 2 GiB");
    if (spec.place != abi::Place::device) host_bytes += bytes;
    if (host_bytes > kMostHostBytes) return fail("its buffers in host memory take over 512 MiB");
    for (const Buffer& other : made.buffers) {
      if (other.name == name) return fail("there are two buffers called '" + name + "'");
      if (other.place == abi::Place::returned && spec.place == other.place)
        return fail("a function returns only one value");
    }
    Buffer buffer{.name = name,
                  .element = spec.element,
                  .element_size = spec.element_size,
                  .rows = spec.rows,
                  .cols = spec.cols * spec.components,
                  .halo = spec.halo * spec.components,
                  .start = spec.start,
                  .place = spec.place,
                  .components = spec.components};
    try {
      buffer.before = Bytes(static_cast<size_t>(bytes));
    } catch (const std::bad_alloc&) {
      return fail("there is not enough memory for '" + name + "'");
    }
    if (knows_it && spec.place == abi::Place::device) {
      Buffer piece{.element = spec.element,
                   .element_size = spec.element_size,
                   .start = spec.start,
                   .before = Bytes(kPatternBytes)};
      fill(piece, state);
      buffer.pattern.assign(piece.before.data(), piece.before.data() + kPatternBytes);
    } else {
      fill(buffer, state);
    }
    return address_of(made.buffers.emplace_back(std::move(buffer)).before);
  }

  void* expect(Buffer& buffer) {
    try {
      if (buffer.after.empty())
        buffer.after = buffer.pattern.empty() ? Bytes(buffer.expected()) : Bytes(buffer.before.size());
    } catch (const std::bad_alloc&) {
      return fail("there is not enough memory for '" + buffer.name + "'");
    }
    expects = true;
    return address_of(buffer.after);
  }

  void tolerate(Buffer& buffer, Tolerance tolerance) {
    if (!(tolerance.relative >= 0 && tolerance.absolute >= 0 &&
          std::isfinite(tolerance.relative + tolerance.absolute))) {
      fail("a tolerance must be finite and not negative");
    }
    buffer.tolerance = tolerance;
  }

  void ignore(Buffer& buffer, int64_t first) {
    if (first < 0 || first > buffer.rows * buffer.cols / buffer.components) {
      fail(warplab::format("'{}' has no element {} from which to ignore it", buffer.name, first));
    }
    buffer.compared = first == 0 ? 0 : buffer.halo + first * buffer.components;
  }

  void picture(Buffer& buffer, Shades shades) {
    if (!std::isfinite(shades.white - shades.black) || shades.white == shades.black) {
      fail("a picture needs two different, finite values for black and white");
    }
    buffer.picture = shades;
  }

  bool read(const std::string& name, abi::Data& data) {
    try {
      data.bytes = files.emplace_back(read_data(library.data_folder, name, data)).data();
    } catch (const std::exception& error) {
      fail(error.what());
    }
    return data.bytes != nullptr;
  }

  void job(int64_t load_bytes, int64_t write_bytes) {
    if (load_bytes < 0 || write_bytes < 0) fail("a job's bytes cannot be negative");
    made.job_load_bytes = load_bytes;
    made.job_write_bytes = write_bytes;
    has_job = true;
  }

  void call(const abi::BufferSpec& returned) {
    if (returns) fail("a case makes only one call");
    returns = returned;
  }

  void argument(int32_t buffer, uint64_t bits) {
    if (made.arguments.size() == kMostArguments) fail("a lab's function takes at most 32 arguments");
    if (buffer >= 0 && made.buffers[buffer].place == abi::Place::returned)
      fail("the returned value is not an argument");
    made.arguments.push_back(buffer < 0 ? Argument{.bits = bits} : Argument{.buffer = buffer});
  }

  void require_returned_value(const abi::BufferSpec& due) {
    const auto found = std::find_if(made.buffers.begin(), made.buffers.end(),
                                    [](const Buffer& buffer) { return buffer.place == abi::Place::returned; });
    if (found == made.buffers.end()) {
      if (due.element_size != 0) fail("the function returns a value: say which with c.returned<T>(name)");
    } else if (found->element != due.element || found->element_size != due.element_size ||
               found->components != due.components) {
      fail("the type given to c.returned is not the one that the function returns");
    }
  }

  /// What can only be seen once make_case has returned.
  void require_whole() {
    if (!returns) fail("make_case must end with c.call<...>(...)");
    if (!has_job) fail("make_case must say what the job needs, with c.job(load_bytes, write_bytes)");
    if (!expects) fail("nothing is expected of the call: use c.output, c.zeroed_output or c.expect");
    if (returns) require_returned_value(*returns);
    for (size_t i = 0; i < made.buffers.size(); ++i) {
      const Buffer& buffer = made.buffers[i];
      const bool passed =
          std::any_of(made.arguments.begin(), made.arguments.end(), [&](const Argument& a) { return a.buffer == i; });
      if (passed || buffer.place == abi::Place::returned || buffer.compared == 0 || !buffer.pattern.empty()) continue;
      if (std::ranges::equal(buffer.expected(), std::span<const std::byte>(buffer.before))) continue;
      fail(
          warplab::format("the output '{}' is not among the call's arguments, so nothing could write it", buffer.name));
    }
  }

  abi::Grader interface(uint64_t seed) {
    return {
        .self = this,
        .seed = seed,
        .parameter = [](void* self, const char* name,
                        int64_t* value) { return of(self).complaint.find_parameter(of(self).made.spec, name, *value); },
        .add_buffer = [](void* self, const abi::BufferSpec* spec) { return of(self).add_buffer(*spec); },
        .expect = [](void* self, int32_t buffer) { return of(self).expect(of(self).buffer_at(buffer)); },
        .tolerate =
            [](void* self, int32_t buffer, double relative, double absolute) {
              of(self).tolerate(of(self).buffer_at(buffer), {relative, absolute});
            },
        .job = [](void* self, int64_t loads, int64_t writes) { of(self).job(loads, writes); },
        .argument = [](void* self, int32_t buffer, uint64_t bits) { of(self).argument(buffer, bits); },
        .fail = [](void* self, const char* message) { of(self).fail(message); },
        .only_timed = [](void* self) { return of(self).knows_it = of(self).only_timed; },
        .ignore = [](void* self, int32_t buffer, int64_t first) { of(self).ignore(of(self).buffer_at(buffer), first); },
        .picture =
            [](void* self, int32_t buffer, double black, double white) {
              of(self).picture(of(self).buffer_at(buffer), {black, white});
            },
        .read = [](void* self, const char* name, abi::Data* data) { return of(self).read(name, *data); },
        .call = [](void* self, const abi::BufferSpec* returned) { of(self).call(*returned); },
    };
  }
};

}  // namespace

uint64_t Case::bytes() const {
  uint64_t total = 0;
  for (const Buffer& buffer : buffers) total += buffer.before.size();
  return total;
}

CaseMaker::CaseMaker(const Lab& lab) : library_(std::make_shared<CaseLibrary>(lab)) {}

std::string CaseMaker::version() const { return library_->file().parent_path().filename(); }

Case CaseMaker::make(const CaseSpec& spec, uint64_t seed, bool only_timed) const {
  Builder builder{
      .library = *library_, .made = {.spec = spec}, .state = abi::next_random(seed), .only_timed = only_timed};
  const abi::Grader grader = builder.interface(abi::next_random(seed));
  library_->run("making " + spec.name(), builder.complaint, [&] {
    library_->make_case(&grader);
    builder.require_whole();
  });
  if (library_->check_case != nullptr) builder.made.checker = library_;
  return std::move(builder.made);
}

}  // namespace warplab::course
