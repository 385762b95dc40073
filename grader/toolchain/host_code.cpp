#include "grader/toolchain/host_code.hpp"

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/cache.hpp"
#include "grader/toolchain/tool.hpp"

namespace warplab::toolchain {

fs::path compile_host_code(const HostCode& code) {
  const bool shared = code.output == HostCode::Output::shared_library;
  const std::string output = shared ? "code.so" : "code.o";
  std::vector<std::string> arguments{toolkit().host_compiler, "-std=c++20", "-O2", "-fPIC", "-pipe"};
  arguments.insert(arguments.end(), {shared ? "-shared" : "-c", "-o", output, "-MD", "-MF", "rule"});
  for (const fs::path& folder : code.include_directories) arguments.push_back("-I" + fs::absolute(folder).string());
  if (code.uses_cuda_headers) arguments.insert(arguments.end(), {"-isystem", toolkit().include});
  const fs::path input = code.text.empty() ? fs::absolute(code.file) : "." / code.file.filename();
  arguments.insert(arguments.end(), {"-x", "c++", input, "-x", "none"});
  arguments.insert(arguments.end(), code.flags.begin(), code.flags.end());

  // A file on disk is itself the first of its rule's prerequisites.
  const std::string key = cache::key({"host code", join(arguments, "\n"), code.text});
  if (const auto entry = cache::find_with_headers(key)) return *entry / output;

  const ScratchDirectory folder;
  if (!code.text.empty()) write_file(folder / input, code.text);
  const auto started = fs::file_time_type::clock::now();
  const sandbox::Outcome outcome = run_tool(arguments, folder.path(), std::nullopt);
  if (!outcome.succeeded()) {
    if (outcome.end != sandbox::Outcome::End::exited || tells_of_a_signal(outcome.output))
      throw_cut_short("compiler", outcome);
    throw Error(warplab::format("{} does not compile:\n{}", printable_line(code.file.string()),
                                printable(shortened(trim(outcome.output), 8000))));
  }
  std::vector<fs::path> headers = own_headers(folder / "rule", folder.path());
  std::erase_if(headers, [&](const fs::path& header) { return is_within(header, folder.path()); });
  return cache::store_with_headers(key, headers, {folder / output}, started) / output;
}

}  // namespace warplab::toolchain
