#include "grader/course/case.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/toolchain/host_code.hpp"

namespace warplab::course {
namespace {

constexpr int64_t kLargestCase = int64_t{2} << 30;
constexpr size_t kPatternBytes = 1 << 20;

/// Random 64-bit words, each passed through `shape`.
template <class Shape>
void fill(Bytes& bytes, uint64_t& state, Shape shape) {
  uint64_t local_state = state;
  std::byte* at = bytes.data();
  for (size_t words = bytes.size() / 8; words > 0; --words, at += 8) {
    const uint64_t word = shape(abi::next_random(local_state));
    std::memcpy(at, &word, 8);
  }
  const uint64_t last = shape(abi::next_random(local_state));
  std::memcpy(at, &last, bytes.size() % 8);
  state = local_state;
}

/// Clears the top bit of the exponent if all its bits are set.
constexpr uint64_t finite(uint64_t word, uint64_t exponent) {
  return (word & exponent) == exponent ? word & ~(exponent & ~(exponent >> 1)) : word;
}

/// Poison is noise, so that no constant can pass for it. For floating-point types it is also a NaN, so that no
/// tolerance accepts it.
void fill(Buffer& buffer, uint64_t& state) {
  const bool single = buffer.element_size == 4;
  if (buffer.start == abi::Start::zero) return;
  if (buffer.element != abi::Element::floating) {
    fill(buffer.before, state, [](uint64_t word) { return word; });
  } else if (buffer.start == abi::Start::poison) {
    const uint64_t quiet_nan = single ? 0x7fc000007fc00000 : 0x7ff8000000000000;
    fill(buffer.before, state, [=](uint64_t word) { return word | quiet_nan; });
  } else if (single) {
    fill(buffer.before, state, [](uint64_t word) { return finite(finite(word, 0x7f800000), 0x7f80000000000000); });
  } else {
    fill(buffer.before, state, [](uint64_t word) { return finite(word, 0x7ff0000000000000); });
  }
}

/// Our side of abi::Grader. Nothing may throw across that boundary, so the first complaint is kept for later.
struct Builder {
  Case made;
  uint64_t state = 0;
  bool only_timed = false, knows_it = false;
  bool has_job = false;
  std::string complaint;

  static Builder& of(void* self) { return *static_cast<Builder*>(self); }

  std::nullptr_t fail(const std::string& message) {
    if (complaint.empty()) complaint = message;
    return nullptr;
  }

  bool parameter(const std::string& name, int64_t& value) {
    for (const Parameter& parameter : made.spec.parameters) {
      value = parameter.value;
      if (parameter.name == name) return true;
    }
    fail(warplab::format("lab.toml has no parameter '{}'", name));
    return false;
  }

  void* add_buffer(const abi::BufferSpec& spec) {
    const std::string name = spec.name;
    if (spec.rows < 1 || spec.cols < 1 || spec.halo < 0) return fail("the buffer '" + name + "' has no elements");
    const double elements = static_cast<double>(spec.rows) * spec.cols + 2.0 * spec.halo;
    if (elements * spec.element_size + made.bytes() > kLargestCase) return fail("its buffers take over 2 GiB");
    if (std::any_of(made.buffers.begin(), made.buffers.end(), [&](const Buffer& b) { return b.name == name; })) {
      return fail("there are two buffers called '" + name + "'");
    }
    Buffer buffer{name, spec.element, spec.element_size, spec.rows, spec.cols, spec.halo, spec.start};
    try {
      buffer.before = Bytes(static_cast<size_t>(elements) * spec.element_size);
    } catch (const std::bad_alloc&) {
      return fail("there is not enough memory for '" + name + "'");
    }
    if (knows_it) {
      Buffer piece{.element = spec.element,
                   .element_size = spec.element_size,
                   .start = spec.start,
                   .before = Bytes(kPatternBytes)};
      fill(piece, state);
      buffer.pattern.assign(piece.before.data(), piece.before.data() + kPatternBytes);
    } else {
      fill(buffer, state);
    }
    return made.buffers.emplace_back(std::move(buffer)).before.data();
  }

  void* expect(Buffer& buffer) {
    try {
      if (buffer.after.empty())
        buffer.after = buffer.pattern.empty() ? Bytes(buffer.expected()) : Bytes(buffer.before.size());
    } catch (const std::bad_alloc&) {
      return fail("there is not enough memory for '" + buffer.name + "'");
    }
    return buffer.after.data();
  }

  void tolerate(Buffer& buffer, Tolerance tolerance) {
    if (!(tolerance.relative >= 0 && tolerance.absolute >= 0 &&
          std::isfinite(tolerance.relative + tolerance.absolute))) {
      fail("a tolerance must be finite and not negative");
    }
    buffer.tolerance = tolerance;
  }

  void job(int64_t load_bytes, int64_t write_bytes) {
    if (load_bytes < 0 || write_bytes < 0) fail("a job's bytes cannot be negative");
    made.job_load_bytes = load_bytes;
    made.job_write_bytes = write_bytes;
    has_job = true;
  }

  abi::Grader interface(uint64_t seed) {
    return {
        .self = this,
        .seed = seed,
        .parameter = [](void* self, const char* name, int64_t* value) { return of(self).parameter(name, *value); },
        .add_buffer = [](void* self, const abi::BufferSpec* spec) { return of(self).add_buffer(*spec); },
        .expect = [](void* self, int32_t buffer) { return of(self).expect(of(self).made.buffers[buffer]); },
        .tolerate =
            [](void* self, int32_t buffer, double relative, double absolute) {
              of(self).tolerate(of(self).made.buffers[buffer], {relative, absolute});
            },
        .job = [](void* self, int64_t loads, int64_t writes) { of(self).job(loads, writes); },
        .argument =
            [](void* self, int32_t buffer, uint64_t bits) {
              of(self).made.arguments.push_back(buffer < 0 ? Argument{.bits = bits} : Argument{.buffer = buffer});
            },
        .fail = [](void* self, const char* message) { of(self).fail(message); },
        .only_timed = [](void* self) { return of(self).knows_it = of(self).only_timed; },
    };
  }
};

}  // namespace

uint64_t Case::bytes() const {
  uint64_t total = 0;
  for (const Buffer& buffer : buffers) total += buffer.before.size();
  return total;
}

CaseMaker::CaseMaker(const Lab& lab) : source_(printable_line(lab.cases_source().string())) {
  const fs::path library = toolchain::compile_host_code({
      .file = lab.cases_source(),
      .output = toolchain::HostCode::Output::shared_library,
      .include_directories = {layout::data() / "common"},
      // Expected values must not depend on whether this machine fuses a multiply and an add.
      .flags = {"-ffp-contract=off", "-fvisibility=hidden"},
  });
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    const std::string reason = dlerror();
    throw Error(contains(reason, "make_case") ? source_ + " must define `void warplab::make_case(Case& c)`."
                                              : warplab::format("{} cannot be loaded: {}", source_, reason));
  }
  library_.reset(handle, dlclose);
  make_case_ = reinterpret_cast<abi::MakeCase>(dlsym(handle, abi::kMakeCaseSymbol));
  if (make_case_ == nullptr) throw Error(source_ + " must include <warplab/lab.hpp>.");
}

Case CaseMaker::make(const CaseSpec& spec, uint64_t seed, bool only_timed) const {
  Builder builder{.made = {.spec = spec}, .state = abi::next_random(seed), .only_timed = only_timed};
  const abi::Grader grader = builder.interface(abi::next_random(seed));
  make_case_(&grader);

  const std::vector<Buffer>& buffers = builder.made.buffers;
  if (builder.made.arguments.empty()) builder.fail("make_case must end with c.call<...>(...)");
  if (!builder.has_job) builder.fail("make_case must say what the job needs, with c.job(load_bytes, write_bytes)");
  if (std::all_of(buffers.begin(), buffers.end(), [](const Buffer& buffer) { return buffer.after.empty(); })) {
    builder.fail("nothing is expected of the call: use c.output, c.zeroed_output or c.expect");
  }
  if (!builder.complaint.empty()) {
    throw Error(warplab::format("{}, making {}: {}.", source_, spec.name(), printable_line(builder.complaint)));
  }
  return std::move(builder.made);
}

}  // namespace warplab::course
