#include "grader/toolchain/toolkit.hpp"

#include <cstdio>
#include <utility>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::toolchain {
namespace {

constexpr std::pair oldest_cuda{12, 6};
constexpr int newest_cuda_major = 13;
constexpr int oldest_gcc = 10;

#ifdef __aarch64__
constexpr const char* target = "targets/sbsa-linux";
constexpr const char* conda_sysroot = "sysroot_linux-aarch64";
#else
constexpr const char* target = "targets/x86_64-linux";
constexpr const char* conda_sysroot = "sysroot_linux-64";
#endif

/// What it prints, or nothing if it does not run.
std::string ask(const fs::path& program, const std::string& option) {
  try {
    const sandbox::Outcome outcome = sandbox::run({.arguments = {program, option},
                                                   .environment = {"PATH=/usr/bin:/bin"},
                                                   .limits = {.wall_time = std::chrono::seconds(60)}});
    return outcome.succeeded() ? outcome.output : "";
  } catch (const Error&) {
    return "";
  }
}

std::vector<fs::path> nvcc_candidates() {
  if (const auto chosen = environment_value("WARPLAB_NVCC")) return {find_on_path(*chosen).value_or(*chosen)};
  std::vector<fs::path> candidates;
  const auto add = [&](const std::optional<fs::path>& root) {
    if (root && present(*root / "bin/nvcc")) candidates.push_back(*root / "bin/nvcc");
  };
  add(layout::bundled_toolkit());
  add(environment_value("CUDA_HOME"));
  add(environment_value("CUDA_PATH"));
  if (const auto on_path = find_on_path("nvcc")) candidates.push_back(*on_path);
  add("/usr/local/cuda");
  return candidates;
}

/// Throws an Error that says, after the path, what is wrong with it.
Toolkit inspect_nvcc(const fs::path& nvcc) {
  if (!present(nvcc)) throw Error("does not exist");
  Toolkit kit{.nvcc = fs::canonical(nvcc)};
  kit.root = kit.nvcc.parent_path().parent_path();

  const std::string banner = ask(kit.nvcc, "--version");
  const size_t at = banner.find(", V");
  int build = 0;
  if (at == std::string::npos || std::sscanf(&banner[at], ", V%d.%d.%d", &kit.major, &kit.minor, &build) != 3) {
    throw Error("does not run, or is not nvcc");
  }
  kit.version = warplab::format("{}.{}.{}", kit.major, kit.minor, build);
  if (std::pair(kit.major, kit.minor) < oldest_cuda) throw Error("is CUDA " + kit.version + ", which is too old");
  if (kit.major > newest_cuda_major) throw Error("is CUDA " + kit.version + ", which is newer than this warplab");

  for (const fs::path& include : {kit.root / target / "include", kit.root / "include"}) {
    if (kit.include.empty() && present(include / "cuda_runtime.h")) kit.include = fs::canonical(include);
  }
  if (kit.include.empty()) throw Error("has no cuda_runtime.h: the CUDA runtime's headers are not installed with it");
  return kit;
}

Toolkit first_usable_nvcc() {
  std::string findings;
  for (const fs::path& nvcc : nvcc_candidates()) {
    try {
      return inspect_nvcc(nvcc);
    } catch (const Error& reason) {
      const std::string finding = warplab::format("  {} {}.\n", printable_line(nvcc.string()), reason.what());
      if (!contains(findings, finding)) findings += finding;
    }
  }
  const char* remedy = environment_value("WARPLAB_NVCC") ? "WARPLAB_NVCC chose it: correct that variable, or unset it."
                       : layout::in_checkout()           ? "Run scripts/setup in the checkout to install one there."
                                                         : "Install the CUDA Toolkit, or warplab's wheel, which brings "
                                                           "its own. WARPLAB_NVCC can name an nvcc that is not on PATH.";
  throw Error(warplab::format("found no CUDA compiler (nvcc) from version {}.{} to {}.x.\n{}{}", oldest_cuda.first,
                              oldest_cuda.second, newest_cuda_major, findings, remedy));
}

/// nvcc's headers refuse a newer one.
int newest_gcc_for(const Toolkit& kit) {
  const std::string config = read_file_if_present(kit.include / "crt/host_config.h").value_or("");
  constexpr std::string_view test = "#if __GNUC__ > ";
  const size_t at = config.find(test);
  return at == std::string::npos ? 99 : std::atoi(&config[at + test.size()]);
}

/// Past the stand-ins of ccache and its like, which would want files that a confined compiler cannot have.
std::optional<fs::path> real_compiler(const std::string& name) {
  for (const std::string& folder : split(environment_value("PATH").value_or("") + ":/usr/bin", ':')) {
    std::error_code missing;
    const fs::path found = fs::canonical(fs::path(folder) / name, missing);
    if (!missing && folder.starts_with('/') && contains(found.filename().string(), "++")) return found;
  }
  return std::nullopt;
}

/// Returns its version.
std::string choose_host_compiler(Toolkit& kit) {
  if (const auto chosen = environment_value("WARPLAB_CXX")) {
    auto found = real_compiler(*chosen);
    if (!found) found = find_on_path(*chosen);
    std::string version = found ? ask(*found, "--version") : "";
    if (version.empty()) throw Error("WARPLAB_CXX names " + printable_line(*chosen) + ", which does not run.");
    kit.host_compiler = fs::canonical(*found);
    return version;
  }
  const int newest = newest_gcc_for(kit);
  std::vector<std::string> names{"g++"};
  for (int major = newest; major >= oldest_gcc; --major) names.push_back(warplab::format("g++-{}", major));
  std::string finding = "none is installed", package = "g++";
  for (const std::string& name : names) {
    const auto compiler = real_compiler(name);
    if (!compiler) continue;
    std::string version(trim(ask(*compiler, "-dumpfullversion")));
    const int major = std::atoi(version.c_str());
    package = warplab::format("g++-{}", major > newest ? newest : oldest_gcc);
    if (major >= oldest_gcc && major <= newest) {
      kit.host_compiler = *compiler;
      return version;
    }
    finding = warplab::format("{} {}", compiler->string(), version.empty() ? "does not run" : "is version " + version);
  }
  throw Error(warplab::format("nvcc {} needs g++ {} to {}, and {}. Install one, or name one in WARPLAB_CXX.\n{}",
                              kit.version, oldest_gcc, newest, finding, ways_to_install_compiler(package)));
}

/// A compiler's own folders under its prefix, which may be a home or a conda environment with much else in it.
void add_directories(Toolkit& kit, const fs::path& prefix) {
  for (const char* part : {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu",
                           "aarch64-conda-linux-gnu"}) {
    if (present(prefix / part)) kit.directories.push_back(prefix / part);
  }
}

}  // namespace

std::string ways_to_install_compiler(std::string_view debian_package) {
  return warplab::format(
      "  Debian, Ubuntu: sudo apt-get install {}\n"
      "  Fedora: sudo dnf install gcc-c++ glibc-static libstdc++-static\n"
      "  RHEL 8 or 9, with the repository CodeReady Builder (CRB or PowerTools):\n"
      "    sudo dnf install gcc-toolset-12-gcc-c++ glibc-static libstdc++-static\n"
      "    . /opt/rh/gcc-toolset-12/enable\n"
      "  Without root, through conda or micromamba:\n"
      "    conda create -p ~/gxx -c conda-forge gxx=12 {}=2.28\n"
      "    export WARPLAB_CXX=~/gxx/bin/g++",
      debian_package, conda_sysroot);
}

Toolkit find_toolkit() {
  Toolkit kit = first_usable_nvcc();
  const std::string host_version = choose_host_compiler(kit);
  add_directories(kit, kit.root);
  add_directories(kit, kit.host_compiler.parent_path().parent_path());
  kit.fingerprint = sha256_of_parts({kit.nvcc.native(), kit.version, kit.host_compiler.native(), host_version});
  return kit;
}

bool compiles_for(const Toolkit& kit, int architecture) {
  // Every supported nvcc knows these, which saves asking.
  if (architecture >= 75 && architecture <= 90) return true;
  return contains(ask(kit.nvcc, "--list-gpu-code"), warplab::format("sm_{}\n", architecture));
}

const Toolkit& toolkit() {
  static const Toolkit kit = find_toolkit();
  return kit;
}

}  // namespace warplab::toolchain
