#include "grader/ptx/rewrites/rewrites.hpp"

#include "grader/ptx/rewrites/restructure.hpp"
#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {

Module restructured(Module module) {
  for (uint32_t i = 0; i < module.functions.size(); ++i) {
    if (module.functions[i].body.empty()) continue;
    for (const auto change : {join_conditions, unroll_loops}) {
      if (std::optional<Function> changed = change(Code(module, i))) module.functions[i] = std::move(*changed);
    }
  }
  return module;
}

std::vector<Rewrite> rewrites(const Module& module, uint32_t function, const SharedLayout& layout) {
  std::vector<Rewrite> found(module.functions[function].body.size());
  if (found.empty()) return found;
  const Code code(module, function);
  trim_loads(code, found);
  const Addresses addresses(code, layout);
  reuse_read_only_loads(code, addresses, found);
  merge_shared_accesses(code, addresses, found);
  aggregate_atomics(code, found);
  fuse_multiplies(code, found);
  return found;
}

}  // namespace warplab::ptx
