#include "grader/host/program.hpp"

#include <utility>

#include "common/layout.hpp"
#include "grader/runtime/refusals.hpp"
#include "grader/toolchain/host_code.hpp"

namespace warplab::host {
namespace {

fs::path source(const char* name) { return layout::data() / "grader/standin" / name; }

StandIn common_part() {
  const fs::path properties =
      toolchain::compile_host_code({.file = source("properties.cpp"), .uses_cuda_headers = true});
  return {{properties, layout::helper("libstandin.a")}};
}

}  // namespace

device::Image Program::image() const {
  const std::string cubin = compiled.cubin.empty() ? "" : read_file(compiled.cubin);
  const auto bytes = std::as_bytes(std::span(cubin));
  device::Image image{.ptx = compiled.ptx, .cubin = {bytes.begin(), bytes.end()}, .units = units};
  for (const toolchain::SourceFile& file : compiled.files) image.sources.push_back({file.name, file.text});
  return image;
}

StandIn stand_in_for_main() {
  StandIn stand_in = common_part();
  const fs::path file_calls =
      toolchain::compile_host_code({.file = source("file_calls.cpp"), .flags = {"-fno-builtin"}});
  stand_in.inputs.insert(stand_in.inputs.begin(), file_calls);
  return stand_in;
}

StandIn stand_in_for_lab(const fs::path& header, const std::string& function) {
  StandIn stand_in = common_part();
  const fs::path entry =
      toolchain::compile_host_code({.file = source("entry.cpp"),
                                    .uses_cuda_headers = true,
                                    .flags = {"-include", fs::absolute(header), "-DWARPLAB_FUNCTION=" + function}});
  stand_in.inputs.insert(stand_in.inputs.begin(), entry);
  stand_in.submission = true;
  return stand_in;
}

Program link_program(toolchain::Compiled compiled, const StandIn& stand_in, const std::vector<std::string>& flags) {
  Program program{std::move(compiled)};
  program.linked = toolchain::link(program.compiled, {stand_in.inputs, stand_in.submission, flags});
  for (const std::string& symbol : program.linked.undefined) {
    if (program.unsupported.empty()) program.unsupported = runtime::refusal(symbol).value_or("");
  }
  return program;
}

}  // namespace warplab::host
