#include "grader/project/nvcc_flags.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/card.hpp"
#include "grader/project/command_words.hpp"

namespace warplab::project {
namespace {

enum class Use { compile, host_compiler, link, library, link_folder, architecture, language, rdc, ignore, debug };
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
    {"-rdc", "--relocatable-device-code", Value::after, Use::rdc},
    {"-dc", "--device-c", Value::none, Use::rdc},
    {"-dlto", "--dlink-time-opt", Value::none, Use::rdc},
    {"-x", "--x", Value::after, Use::language},
    {"-optf", "--options-file", Value::after, Use::ignore},
    {"-ccbin", "--compiler-bindir", Value::after, Use::ignore},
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
  constexpr std::string_view kNames =
      " cuda cudart cudadevrt culibos cublas cublasLt cufft cufftw curand cusparse cusparseLt cusolver cusolverMg cudnn"
      " cutensor nccl nvjpeg nvrtc nvJitLink nvToolsExt nvidia-ml nppc nppial nppicc nppidei nppif nppig nppim nppist"
      " nppisu nppitc npps ";
  return name.starts_with("cudnn_") || contains(kNames, " " + name.substr(0, name.find("_static")) + " ");
}

std::optional<toolchain::Language> language_named(const std::string& name) {
  if (name == "cu" || name == "cuda") return toolchain::Language::cuda;
  if (name == "c++") return toolchain::Language::cpp;
  if (name == "c") return toolchain::Language::c;
  return std::nullopt;
}

void apply(const Flag& flag, std::string value, const fs::path& directory, NvccFlags& flags) {
  const std::string name(flag.name);
  switch (flag.use) {
    case Use::compile:
      // nvcc runs in a folder of its own. What is not found here, such as `-include cstdio`, is left for it to find.
      if ((name == "-include" || name == "-isystem" || name == "-I") && present(directory / value)) {
        value = directory / value;
      }
      flags.compile.push_back(flag.value == Value::after ? name + "=" + value : name + value);
      break;
    case Use::host_compiler:
      flags.compile.push_back(name + "=" + value);
      if (contains(value, "-fopenmp")) flags.link.emplace_back("-fopenmp");
      break;
    case Use::link: flags.link.push_back("-Wl," + value); break;
    case Use::library:
      for (const std::string& library : split(value, ',')) {
        if (!is_nvidia_library(library)) flags.link.push_back(name + library);
      }
      break;
    case Use::link_folder: flags.link.push_back(name + (directory / value).string()); break;
    case Use::architecture: flags.architecture = std::max(flags.architecture, architecture_in(value)); break;
    case Use::language: flags.language = language_named(value); break;
    case Use::rdc:
      flags.relocatable = value != "false";
      if (name != "-dlto") break;
      flags.notes.emplace_back("-dlto was left out, so no function is inlined into another file's kernels.");
      break;
    case Use::debug:
      flags.notes.emplace_back("-G was left out: it turns off optimisation, and so changes every count.");
      break;
    case Use::ignore: break;
  }
}

/// `other` is given each word that is not in the table.
NvccFlags sort_words(const std::vector<std::string>& words, const fs::path& directory,
                     void (*other)(const std::string&, NvccFlags&)) {
  NvccFlags flags;
  for (size_t i = 0; i < words.size(); ++i) {
    Match found = match(words[i]);
    if (found.flag == nullptr) {
      other(words[i], flags);
      continue;
    }
    if (found.wants_next_word()) {
      if (i + 1 == words.size()) throw Error(warplab::format("{} needs a value.", words[i]));
      found.value = words[++i];
    }
    apply(*found.flag, found.value.value_or(""), directory, flags);
  }
  return flags;
}

/// Keeps an option of the host compiler's if it changes what a program means, and gcc has it too.
void keep_for_host(const std::string& word, NvccFlags& flags) {
  constexpr std::string_view kKept[] = {"-std=",
                                        "-O",
                                        "-D",
                                        "-U",
                                        "-march=",
                                        "-mavx",
                                        "-msse",
                                        "-mfma",
                                        "-mf16c",
                                        "-mbmi",
                                        "-mpopcnt",
                                        "-fopenmp",
                                        "-fpermissive",
                                        "-ffast-math",
                                        "-ffp-contract=",
                                        "-fwrapv",
                                        "-fcommon",
                                        "-fsigned-char",
                                        "-funsigned-char",
                                        "-fno-strict-aliasing",
                                        "-fno-math-errno",
                                        "-fcoroutines",
                                        "-fconcepts",
                                        "-fms-extensions"};
  if (std::ranges::none_of(kKept, [&](std::string_view start) { return word.starts_with(start); })) return;
  const bool open_mp = word.starts_with("-fopenmp");
  flags.compile.push_back("-Xcompiler=" + (open_mp ? "-fopenmp" : word));
  if (open_mp) flags.link.emplace_back("-fopenmp");
}

/// Respells what gcc and clang have and nvcc lacks. An option for the host compiler stands on its own afterwards.
std::vector<std::string> in_nvccs_words(const std::vector<std::string>& words) {
  std::vector<std::string> plain;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const Match found = match(word);
    if (found.flag != nullptr && found.flag->use == Use::host_compiler) {
      const std::string value = found.value ? *found.value : i + 1 < words.size() ? words[++i] : "";
      for (std::string& each : words_of(replace_all(value, ",", " "))) plain.push_back(std::move(each));
    } else if (found.flag != nullptr && found.flag->name == "-isystem") {
      plain.push_back("-I" + found.value.value_or(""));
    } else if (word.starts_with("-isystem") || word.starts_with("-iquote")) {
      plain.push_back("-I" + word.substr(word[2] == 's' ? 8 : 7));
    } else if (word.starts_with("--cuda-gpu-arch=")) {
      plain.push_back("-arch" + word.substr(word.find('=')));
    } else if (found.flag == nullptr && word.starts_with("-X") && !contains(word, "=")) {
      ++i;
    } else {
      plain.push_back(word == "-fgpu-rdc" ? "-dc" : word);
    }
  }
  return plain;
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
  const fs::path here = fs::current_path();
  return sort_words(with_response_files(words, here), here,
                    [](const std::string& word, NvccFlags& flags) { flags.compile.push_back(word); });
}

NvccFlags sort_recorded_flags(const std::vector<std::string>& words, const fs::path& directory) {
  NvccFlags flags = sort_words(in_nvccs_words(words), directory, keep_for_host);
  // A project that is built for many cards has no wish for the newest. The default one is the best modelled.
  const int usual = cards::find_card(cards::kDefaultCard).compute_capability();
  const auto names_usual = [&](const std::string& word) {
    return contains(word, warplab::format("compute_{},", usual));
  };
  if (std::ranges::any_of(words, names_usual)) flags.architecture = usual;
  for (std::string& flag : flags.compile) {
    // nvcc knows only -O0 to -O3, and the standards from c++03 to c++20.
    const bool standard =
        flag.starts_with("-std=") && !contains(" c++11 c++14 c++17 c++20 ", " " + flag.substr(5) + " ");
    const bool level = flag.starts_with("-O") && !(flag.size() == 3 && std::isdigit(flag[2]) != 0);
    if (standard || level) flag.insert(0, "-Xcompiler=");
  }
  return flags;
}

}  // namespace warplab::project
