#include "grader/gpu/gpu.hpp"

#include <utility>

#include "common/format.hpp"
#include "grader/device/describe.hpp"
#include "grader/gpu/metrics.hpp"
#include "grader/gpu/timing.hpp"
#include "grader/ptx/parser.hpp"
#include "grader/ptx/units.hpp"

namespace warplab::gpu {
namespace {

using device::Address;
using device::Outcome;

Address address_of(const void* host) { return reinterpret_cast<Address>(host); }

/// Every pass prints the same lines, perhaps in another order. If they print a clock, say, the lengths may differ.
std::string first_pass(const std::string& text, size_t passes) {
  if (text.size() % passes == 0) return text.substr(0, text.size() / passes);
  const size_t line_end = text.find('\n', text.size() / passes);
  return line_end == std::string::npos ? text : text.substr(0, line_end + 1);
}

/// Whether a kernel or its launch can cause this error. The rest are the machine's: a full or failing card, say.
bool is_kernels_fault(CUresult error) {
  switch (error) {
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    case CUDA_ERROR_INVALID_CLUSTER_SIZE: return true;
    default: return false;
  }
}

}  // namespace

// CUPTI patches a kernel to take its `smsp__sass_` counts, and does not notice when the kernel is unloaded. A later one
// that gets the same handle then counts 0, or crashes the worker. So modules stay, until they would crowd the card.
void Gpu::retire_module() {
  constexpr uint64_t kMostBytes = uint64_t{2} << 30;
  for (auto& module : std::exchange(modules_, {})) retired_.push_back(std::move(module));
  if (counters_.profiler && loaded_bytes_ <= kMostBytes) return;
  counters_.profiler.reset();
  retired_.clear();
  loaded_bytes_ = 0;
}

std::optional<device::Module> Gpu::load(const device::Image& image) {
  grading_ = image.poison;
  recording_ = false;
  recorded_.clear();
  textures_.reset();
  memory_.reset();
  retire_module();
  kernels_.clear();

  const ptx::Module parsed = ptx::parse(image.ptx);
  uint64_t room = image.memory_limit;
  for (const ptx::Variable& variable : parsed.variables) {
    if (variable.space != ptx::Space::global) continue;
    if (variable.size > room) return {};
    room -= variable.size;
  }
  memory_.emplace(driver_, room, image.poison ? device::kPoison : std::byte{0});

  device::Module module{.kernels = device::describe(parsed)};
  for (const device::Kernel& kernel : module.kernels) kernels_[kernel.name].parameters = kernel.parameters;
  if (parsed.functions.empty() && parsed.variables.empty()) return module;

  // The cubin where there is one: an older driver refuses newer PTX.
  const void* const code = image.cubin.empty() ? static_cast<const void*>(image.ptx.c_str()) : image.cubin.data();
  modules_.push_back(std::make_unique<LoadedModule>(driver_, code));
  for (const device::ImageUnit& unit : image.units) {
    if (unit.module != 0) modules_.push_back(std::make_unique<LoadedModule>(driver_, unit.cubin.data()));
  }
  loaded_bytes_ += image.cubin.size() + (image.memory_limit - room);
  for (const ptx::Variable& variable : parsed.variables) {
    CUdeviceptr address = 0;
    size_t size = 0;
    CUmodule holder = modules_.at(ptx::module_of(variable.name))->get();
    if (driver_.cuModuleGetGlobal(&address, &size, holder, ptx::name_in_cubin(variable.name).c_str()) == CUDA_SUCCESS) {
      module.symbols.push_back({variable.name, address, size});
    }
  }
  return module;
}

GpuMemory& Gpu::memory() {
  if (!memory_) throw Error("The GPU worker was used before any code was loaded.");
  return *memory_;
}

std::optional<Address> Gpu::allocate(const device::Allocation& allocation) { return memory().allocate(allocation); }

// What a recorded launch may use stays until the next load.
void Gpu::release(Address first_byte) {
  if (textures_ && !memory().keeps_released()) textures_->forget(first_byte);
  memory().release(first_byte);
}

uint64_t Gpu::create_texture(const device::Texture& texture) {
  return (textures_ ? *textures_ : textures_.emplace(driver_)).create(texture);
}

void Gpu::destroy_texture(uint64_t handle) {
  if (textures_ && !memory().keeps_released()) textures_->destroy(handle);
}

void Gpu::upload(Address to, std::span<const std::byte> from) {
  if (textures_) textures_->before_write(to);
  driver_.check(driver_.cuMemcpy(to, address_of(from.data()), from.size()), "receive data");
}

void Gpu::download(std::span<std::byte> to, Address from) {
  if (textures_) textures_->before_read(from);
  driver_.check(driver_.cuMemcpy(address_of(to.data()), from, to.size()), "return data");
}

void Gpu::copy(Address to, Address from, uint64_t size) {
  if (textures_) {
    textures_->before_read(from);
    textures_->before_write(to);
  }
  driver_.check(run([=, this] { return driver_.cuMemcpyAsync(to, from, size, nullptr); }), "copy memory");
}

void Gpu::set(Address to, std::byte value, uint64_t size) {
  driver_.check(run([=, this] { return driver_.cuMemsetD8(to, static_cast<uint8_t>(value), size); }), "set memory");
}

Gpu::Step Gpu::prepare(const device::Launch& launch) {
  const auto kernel = kernels_.find(launch.kernel);
  if (kernel == kernels_.end()) throw Error("The GPU worker has no kernel " + launch.kernel + ".");
  std::vector<uint32_t> offsets;
  for (const device::Parameter& parameter : kernel->second.parameters) {
    if (uint64_t{parameter.offset} + parameter.size > launch.arguments.size()) {
      throw Error("A launch of " + launch.kernel + " lacks arguments.");
    }
    offsets.push_back(parameter.offset);
  }
  CUfunction function = modules_.at(ptx::module_of(launch.kernel))->kernel(ptx::name_in_cubin(launch.kernel));
  if (launch.dynamic_shared_bytes > kernel->second.shared_allowed) {
    // The runtime has checked that the program asked for this. If it fails so does the launch, with a better message.
    kernel->second.shared_allowed = launch.dynamic_shared_bytes;
    driver_.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, launch.dynamic_shared_bytes);
  }
  return [this, function, offsets, launch = launch]() mutable {
    std::vector<void*> arguments;
    arguments.reserve(offsets.size());
    for (const uint32_t offset : offsets) arguments.push_back(&launch.arguments[offset]);
    const device::Dim3 grid = launch.grid, block = launch.block;
    if (launch.cooperative) {
      return driver_.cuLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                               launch.dynamic_shared_bytes, nullptr, arguments.data());
    }
    return driver_.cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                  launch.dynamic_shared_bytes, nullptr, arguments.data(), nullptr);
  };
}

CUresult Gpu::run(const Step& step) {
  if (recording_) recorded_.push_back(step);
  const CUresult result = step();
  return result == CUDA_SUCCESS ? driver_.cuCtxSynchronize() : result;
}

CUresult Gpu::run_counted(const Step& step, const CapturedStream& output, device::LaunchReport& report) {
  std::optional<CUresult> result;
  std::vector<double> values;
  try {
    values = counters_.profiler->measure([&] { result = run(step); });
  } catch (const Unavailable&) {
    // The launch is "not measured". It must still run, and only once.
    if (!result) return run_plain(step, output, report);
  }
  if (result != CUDA_SUCCESS) {
    report.output = output.text();
    return result.value_or(CUDA_ERROR_UNKNOWN);
  }
  report.output = first_pass(output.text(), counters_.profiler->passes());
  // The hardware counts printf's own stores, hundreds a call. A debugging line must not cost a student points.
  if (!values.empty() && (report.output.empty() || !grading_)) {
    report.counters = counters_from(values);
    report.readings = readings_from(values);
  }
  return CUDA_SUCCESS;
}

CUresult Gpu::run_plain(const Step& step, const CapturedStream& output, device::LaunchReport& report) {
  const CUresult result = run(step);
  report.output = output.text();
  return result;
}

device::LaunchReport Gpu::launch(const device::Launch& launch) {
  const Step step = prepare(launch);
  if (textures_) textures_->before_launch();
  if (recording_) ++recorded_launches_;

  device::LaunchReport report;
  const CapturedStream output(stdout), assertions(stderr);
  const CUresult result =
      launch.read_counters && counters_.profiler ? run_counted(step, output, report) : run_plain(step, output, report);
  // The machine's trouble must not cost a student points. The user's own program gets the error, as from CUDA.
  if (grading_ && !is_kernels_fault(result)) driver_.check(result, "run a kernel");
  report.cuda_error = result;
  if (result == CUDA_ERROR_ASSERT) {
    const std::string text = assertions.text();  // A line for each thread.
    report.outcome = Outcome::assertion;
    report.message = text.empty() ? "An assertion failed on the GPU." : text.substr(0, text.find('\n'));
  } else if (result != CUDA_SUCCESS) {
    report.outcome = result == CUDA_ERROR_LAUNCH_TIMEOUT ? Outcome::timeout : Outcome::fault;
    report.message = warplab::format("The GPU stopped the kernel: {}.", driver_.explain(result));
  } else if (report.output.size() > launch.output_limit) {
    report.outcome = Outcome::output_limit;
    report.message = warplab::format("The kernel printed more than {}.", counted(launch.output_limit, "byte"));
  }
  if (report.output.size() > launch.output_limit) report.output.resize(launch.output_limit);
  return report;
}

void Gpu::start_recording() {
  memory().keep_released();
  recorded_.clear();
  recorded_launches_ = 0;
  recording_ = true;
}

device::Timing Gpu::time_recording(uint64_t copy_bytes) {
  if (recorded_launches_ == 0) return {};
  const CapturedStream output(stdout);
  const auto replay = [this] {
    for (const Step& step : recorded_) driver_.check(step(), "repeat the kernels");
  };
  device::Timing timing = time_against_copy(driver_, replay, copy_bytes);
  timing.launches = recorded_launches_;
  return timing;
}

}  // namespace warplab::gpu
