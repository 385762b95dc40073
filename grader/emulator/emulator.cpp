#include "grader/emulator/emulator.hpp"

#include <algorithm>
#include <cstring>

#include "common/error.hpp"
#include "grader/analysis/observers.hpp"
#include "grader/device/describe.hpp"
#include "grader/device/listings.hpp"
#include "grader/emulator/address_map.hpp"
#include "grader/emulator/aliases.hpp"
#include "grader/emulator/estimate_memo.hpp"
#include "grader/emulator/grid.hpp"
#include "grader/emulator/linker.hpp"
#include "grader/emulator/possible_writes.hpp"
#include "grader/emulator/rehearsal.hpp"
#include "grader/emulator/sampling.hpp"
#include "grader/emulator/schedule.hpp"
#include "grader/ptx/parser.hpp"
#include "grader/ptx/texel_lines.hpp"

namespace warplab::emulator {
namespace {

constexpr uint32_t kMostCores = 16;
constexpr uint32_t kLaunchesRehearsed = 3;  // Of each kernel.
constexpr uint64_t kGridWorkspaceBytes = 256;

class Emulator final : public device::Device {
 public:
  std::optional<device::Module> load(const device::Image& image) override {
    kernels_.clear();
    variables_.clear();
    grid_workspace_ = 0;
    declarations_ = {};
    sources_ = image.sources;
    for (const device::SourceText& source : sources_) declarations_.add(source.name, source.text);
    module_ = ptx::parse(image.ptx);
    listings_ = device::listings_of(image, module_.architecture);
    ptx::restore_texel_lines(module_, listings_);
    // The runner of a launch's first block has its own observers, beside those that share the rest.
    observers_ = std::vector<analysis::Observers>(image.threads > 1 ? std::min(image.threads, kMostCores) + 1 : 1);
    memory_.reset(image.memory_limit, image.poison ? device::kPoison : std::byte{0}, [this](const Region& region) {
      for (analysis::Observers& observers : observers_) observers.release(region);
    });
    device::Module loaded{.kernels = device::describe(module_)};
    for (const ptx::Variable& variable : module_.variables) {
      variables_.push_back(0);
      if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
      Region* region = memory_.allocate({.name = source_name(variable), .size = variable.size}, /*zeroed=*/true);
      if (!region) return std::nullopt;
      region->variable = true;
      if (variable.space == ptx::Space::constant) region->space = device::Space::constant;
      std::copy(variable.initial.begin(), variable.initial.end(), region->data);
      variables_.back() = region->begin;
      loaded.symbols.push_back({variable.name, region->begin, variable.size});
    }
    relocate();
    return loaded;
  }

  std::optional<Address> allocate(const device::Allocation& allocation) override {
    const Region* region = memory_.allocate(allocation);
    return region ? std::optional(region->begin) : std::nullopt;
  }

  void release(Address first_byte) override {
    if (!memory_.release(first_byte)) throw Error("The emulator was asked to free what it had not allocated.");
  }

  void upload(Address to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    std::memcpy(memory_.bytes(to, from.size(), true), from.data(), from.size());
    if (scribe().is_on()) scribe().transfer("cudaMemcpy", *memory_.nearest(to), to, from.size());
  }

  void download(std::span<std::byte> to, Address from) override {
    if (to.empty()) return;
    std::memcpy(to.data(), memory_.bytes(from, to.size(), false), to.size());
    if (scribe().is_on()) scribe().download(*memory_.nearest(from), from, to.size());
  }

  void copy(Address to, Address from, uint64_t size) override {
    if (size == 0) return;
    const std::byte* source = memory_.bytes(from, size, false);
    std::memmove(memory_.bytes(to, size, true), source, size);
    if (scribe().is_on()) scribe().transfer("cudaMemcpy", *memory_.nearest(to), to, size, memory_.nearest(from), from);
  }

  void set(Address to, std::byte value, uint64_t size) override {
    if (size == 0) return;
    std::fill_n(memory_.bytes(to, size, true), size, value);
    if (scribe().is_on()) scribe().transfer("cudaMemset", *memory_.nearest(to), to, size);
  }

  bool take_written(Address first_byte) override {
    Region* region = memory_.nearest(first_byte);
    return !region || !region->storage || std::exchange(region->written, false);
  }

  uint64_t create_texture(const device::Texture& texture) override { return memory_.textures.add(texture); }
  void destroy_texture(uint64_t handle) override { memory_.textures.remove(handle); }

  // Kernels are translated afresh, with and without the ops that feed the journal.
  void start_journal() override {
    kernels_.clear();
    scribe().start();
  }

  std::string finish_journal() override {
    kernels_.clear();
    return scribe().finish();
  }

  device::LaunchReport launch(const device::Launch& launch) override {
    Kernel& kernel = prepare(launch.kernel);
    const ptx::Function& function = module_.functions[kernel.program.kernel];
    if (launch.arguments.size() < parameter_offsets(function).back() || launch.grid.volume() == 0 ||
        launch.block.volume() - 1 >= analysis::kMostWarps * kWarpSize ||
        launch.dynamic_shared_bytes > kMostSharedBytes) {
      throw Error("The emulator was given an invalid launch of " + launch.kernel + ".");
    }
    if (function.uses_clusters) {
      return {.outcome = device::Outcome::unsupported,
              .message = "Thread block clusters are not supported by the emulator.",
              .where = analysis::Scene{launch, module_}.line_of(function.where)};
    }
    std::vector<device::Finding> in_other_orders;
    if (launch.rehearse && kernel.program.needs_other_orders && kernel.rehearsals < kLaunchesRehearsed) {
      ++kernel.rehearsals;
      in_other_orders = rehearse(
          launch, [&](const device::Launch& trial) { return job_for(trial, kernel); }, observers_[0]);
    }
    device::LaunchReport report = run_and_estimate(launch, kernel);
    add_new_findings(report.findings, in_other_orders);
    return report;
  }

 private:
  struct Kernel {
    Program program;
    std::optional<std::vector<uint32_t>> written_pointers;
    KernelNames names;
    uint32_t rehearsals = 0;
    EstimateMemo memo;
    Sampler sampler;
  };

  device::LaunchReport run_and_estimate(device::Launch launch, Kernel& kernel) {
    // A block that waits for another, or draws its work from a queue, cannot stand for the rest.
    if (launch.scales && !kernel.program.polls && !kernel.program.allocates) {
      launch.sampled_blocks = kernel.sampler.blocks_to_run(
          launch, [&](const device::Launch& trial) { return job_for(trial, kernel); }, observers_[0]);
    }
    const bool known = kernel.memo.covers(launch);
    if (known) launch.speeds.reset();
    device::LaunchReport report = run_grid(job_for(launch, kernel), observers_, on_progress);
    known ? kernel.memo.fill_in(report) : kernel.memo.learn(launch, report);
    if (launch.scales && launch.sampled_blocks != 0 && report.outcome == device::Outcome::completed) {
      scale_up(report, launch.grid.volume());
    }
    return report;
  }

  analysis::Scribe& scribe() { return observers_[0].get<analysis::Scribe>(); }

  void relocate() {
    for (size_t i = 0; i < variables_.size(); ++i) {
      if (variables_[i] == 0) continue;
      for (const ptx::Relocation& relocation : module_.variables[i].relocations) {
        const ptx::Operand& target = relocation.target;
        const bool function = target.kind == ptx::Operand::Kind::function;
        const Address address = (function ? function_address(target.index) : variables_[target.index]) + target.value;
        const auto bytes = std::as_bytes(std::span(&address, 1));
        upload(variables_[i] + relocation.offset,
               relocation.only_byte < 0 ? bytes : bytes.subspan(relocation.only_byte, 1));
      }
    }
  }

  Kernel& prepare(const std::string& name) {
    if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
    for (uint32_t i = 0; i < module_.functions.size(); ++i) {
      const ptx::Function& function = module_.functions[i];
      if (function.name != name || !function.is_kernel || !function.defined) continue;
      Program program = link(module_, listings_, i, variables_, scribe().is_on() ? &scribe() : nullptr);
      KernelNames names(declarations_, program);
      return kernels_.emplace(name, Kernel{std::move(program), written_pointers(module_, function), std::move(names)})
          .first->second;
    }
    throw Error("The emulator has no kernel called " + name + ".");
  }

  Job job_for(const device::Launch& launch, const Kernel& kernel) {
    Job job{{launch, module_, kernel.program.sites}, kernel.program, memory_, kernel.program.constants};
    for (const SharedVariable& variable : kernel.program.shared) {
      const auto id = static_cast<uint32_t>(job.shared.size());
      job.shared.push_back({.name = variable.name,
                            .space = device::Space::shared,
                            .begin = kSharedWindow + (id + 1) * kSharedSpacing + variable.offset,
                            .size = variable.dynamic ? launch.dynamic_shared_bytes : variable.size,
                            .origin = variable.offset,
                            .id = id,
                            .reserved = variable.reserved});
    }
    const auto argument = [&](uint64_t offset, size_t size) {
      uint64_t bits = 0;
      if (offset + size <= launch.arguments.size()) std::memcpy(&bits, &launch.arguments[offset], size);
      return bits;
    };
    for (const ArgumentSlot& slot : kernel.program.argument_slots) {
      const uint32_t unused = 64 - 8 * size_of(slot.type);
      const uint64_t bits = argument(slot.offset, size_of(slot.type));
      broadcast(job.constants, slot.slot, slot.type,
                is_signed(slot.type) ? static_cast<int64_t>(bits << unused) >> unused : bits);
    }
    memory_.set_arguments(launch.arguments);

    job.writes_anywhere = !kernel.written_pointers;
    for (const uint32_t offset : kernel.written_pointers.value_or(std::vector<uint32_t>())) {
      Region* region = memory_.nearest(argument(offset, 8));
      if (region && !region->freed && !job.lists_as_writable(*region)) job.writable.push_back(region);
    }
    job.aliases = kernel.names.aliases(job);
    job.stretches = kernel.program.stretches;
    job.marks = kernel.program.marks;
    job.any_watched = memory_.any_watched();
    job.blocks = std::min(launch.grid.volume(), launch.sampled_blocks ? launch.sampled_blocks : UINT64_MAX);
    if (launch.cooperative) {
      job.blocks = launch.grid.volume();
      if (grid_workspace_ == 0) grid_workspace_ = allocate({"the grid's barrier", kGridWorkspaceBytes}).value_or(0);
      if (grid_workspace_ != 0) set(grid_workspace_, std::byte{0}, kGridWorkspaceBytes);
      job.grid_workspace = grid_workspace_;
    }
    job.start_order = start_order(job);
    if (job.blocks < launch.grid.volume()) {
      // The blocks that do not run would have written more, and no one can say what.
      for (const analysis::Buffer* buffer : job.writable_buffers()) {
        if (buffer->defined) buffer->defined->add(0, buffer->size);
      }
    }
    memory_.finish_poisoning();
    return job;
  }

  std::vector<device::SourceText> sources_;
  names::Declarations declarations_;  ///< It points into the sources.
  ptx::Module module_;
  sass::Listings listings_;
  Memory memory_;
  std::vector<Address> variables_;
  std::map<std::string, Kernel> kernels_;
  std::vector<analysis::Observers> observers_{1};
  Address grid_workspace_ = 0;
};

}  // namespace

std::unique_ptr<device::Device> make_emulator() { return std::make_unique<Emulator>(); }

}  // namespace warplab::emulator
