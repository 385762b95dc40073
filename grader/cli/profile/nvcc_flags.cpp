#include "grader/cli/profile/nvcc_flags.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string_view>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::cli {
namespace {

using profiling::NvccFlags;

enum class Use { compile, host_compiler, link, library, link_folder, architecture, ignore, debug };
enum class Value {
  none,
  after,   ///< `-std c++17` or `-std=c++17`.
  joined,  ///< `-I dir` or `-Idir`.
};

struct Flag {
  std::string_view name, long_name;
  Value value;
  Use use;
};

// Those with a joined value come last, so that -lineinfo is not taken for a library.
constexpr Flag kFlags[] = {
    {"-std", "--std", Value::after, Use::compile},
    {"-maxrregcount", "--maxrregcount", Value::after, Use::compile},
    {"-fmad", "--fmad", Value::after, Use::compile},
    {"-ftz", "--ftz", Value::after, Use::compile},
    {"-prec-div", "--prec-div", Value::after, Use::compile},
    {"-prec-sqrt", "--prec-sqrt", Value::after, Use::compile},
    {"-include", "--pre-include", Value::after, Use::compile},
    {"-isystem", "--system-include", Value::after, Use::compile},
    {"-Xptxas", "--ptxas-options", Value::after, Use::compile},
    {"-diag-suppress", "--diag-suppress", Value::after, Use::compile},
    {"-use_fast_math", "--use_fast_math", Value::none, Use::compile},
    {"-extended-lambda", "--extended-lambda", Value::none, Use::compile},
    {"-expt-extended-lambda", "--expt-extended-lambda", Value::none, Use::compile},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", Value::none, Use::compile},
    {"-restrict", "--restrict", Value::none, Use::compile},
    {"-w", "--disable-warnings", Value::none, Use::compile},
    {"-Xcompiler", "--compiler-options", Value::after, Use::host_compiler},
    {"-Xlinker", "--linker-options", Value::after, Use::link},
    {"-arch", "--gpu-architecture", Value::after, Use::architecture},
    {"-gencode", "--generate-code", Value::after, Use::architecture},
    {"-code", "--gpu-code", Value::after, Use::ignore},
    {"-o", "--output-file", Value::after, Use::ignore},
    {"-rdc", "--relocatable-device-code", Value::after, Use::ignore},
    {"-cudart", "--cudart", Value::after, Use::ignore},
    {"-default-stream", "--default-stream", Value::after, Use::ignore},
    {"-lineinfo", "--generate-line-info", Value::none, Use::ignore},
    {"-g", "--debug", Value::none, Use::ignore},
    {"-m64", "--m64", Value::none, Use::ignore},
    {"-run", "--run", Value::none, Use::ignore},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", Value::none, Use::ignore},
    {"-G", "--device-debug", Value::none, Use::debug},
    {"-I", "--include-path", Value::joined, Use::compile},
    {"-D", "--define-macro", Value::joined, Use::compile},
    {"-U", "--undefine-macro", Value::joined, Use::compile},
    {"-O", "--optimize", Value::joined, Use::compile},
    {"-l", "--library", Value::joined, Use::library},
    {"-L", "--library-path", Value::joined, Use::link_folder},
};

struct Match {
  const Flag* flag = nullptr;
  std::optional<std::string> value;

  bool wants_next_word() const { return flag != nullptr && flag->value != Value::none && !value; }
};

Match match(const std::string& word) {
  for (const Flag& flag : kFlags) {
    for (const std::string_view name : {flag.name, flag.long_name}) {
      if (word == name) return {&flag};
      if (flag.value == Value::none || !word.starts_with(name)) continue;
      if (word[name.size()] == '=') return {&flag, word.substr(name.size() + 1)};
      if (flag.value == Value::joined && name == flag.name) return {&flag, word.substr(name.size())};
    }
  }
  return {};
}

std::optional<int> architecture_in(const std::string& value) {
  const auto digits = std::find_if(value.begin(), value.end(), [](unsigned char c) { return std::isdigit(c); });
  if (digits == value.end()) return std::nullopt;  // "native", "all".
  return std::stoi(std::string(digits, value.end()).substr(0, 3));
}

/// Left out of the link: the stand-in is the runtime, and a call into any other is then refused by name.
bool is_nvidia_library(const std::string& name) {
  constexpr std::string_view kPrefixes[] = {"cuda",  "cublas", "cufft", "curand", "cusparse",   "cusolver",
                                            "cudnn", "nccl",   "nvrtc", "npp",    "nvToolsExt", "nvidia-ml"};
  return std::any_of(std::begin(kPrefixes), std::end(kPrefixes), [&](auto prefix) { return name.starts_with(prefix); });
}

void apply(const Flag& flag, std::string value, NvccFlags& flags) {
  const std::string name(flag.name);
  switch (flag.use) {
    case Use::compile:
      // nvcc runs in a folder of its own. What is not found here, such as `-include cstdio`, is left for it to find.
      if ((name == "-include" || name == "-isystem") && present(value)) value = std::filesystem::absolute(value);
      flags.compile.push_back(flag.value == Value::after ? name + "=" + value : name + value);
      break;
    case Use::host_compiler:
      flags.compile.push_back(name + "=" + value);
      if (contains(value, "-fopenmp")) flags.link.emplace_back("-fopenmp");
      break;
    case Use::link: flags.link.push_back("-Wl," + value); break;
    case Use::library:
      if (!is_nvidia_library(value)) flags.link.push_back(name + value);
      break;
    case Use::link_folder: flags.link.push_back(name + std::filesystem::absolute(value).string()); break;
    case Use::architecture: flags.architecture = std::max(flags.architecture, architecture_in(value)); break;
    case Use::debug:
      flags.notes.emplace_back("-G was left out: it turns off optimisation, and so changes every count.");
      break;
    case Use::ignore: break;
  }
}

}  // namespace

std::vector<std::string> respell_nvcc_flags(std::vector<std::string> words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const Match found = match(words[i]);
    if (words[i] == "--nvcc") ++i;
    if (found.flag == nullptr) continue;
    words[i].insert(0, "--nvcc=");
    if (found.wants_next_word() && i + 1 < words.size()) words[++i].insert(0, "--nvcc=");
  }
  return words;
}

NvccFlags sort_nvcc_flags(const std::vector<std::string>& words) {
  NvccFlags flags;
  for (size_t i = 0; i < words.size(); ++i) {
    Match found = match(words[i]);
    if (found.flag == nullptr) {
      flags.compile.push_back(words[i]);
      continue;
    }
    if (found.wants_next_word()) {
      if (i + 1 == words.size()) throw Error(warplab::format("{} needs a value.", words[i]));
      found.value = words[++i];
    }
    apply(*found.flag, found.value.value_or(""), flags);
  }
  return flags;
}

}  // namespace warplab::cli
