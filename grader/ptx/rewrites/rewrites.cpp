#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::ptx {

SharedLayout shared_layout(const Module& module, uint32_t kernel) {
  SharedLayout layout;
  uint64_t end = 0;
  const auto place = [&](const std::vector<Variable>& variables, int32_t function, bool external) {
    for (uint32_t i = 0; i < variables.size(); ++i) {
      const Variable& variable = variables[i];
      if (variable.space != Space::shared || variable.external != external) continue;
      end = (end + variable.alignment - 1) / variable.alignment * variable.alignment;
      layout.placements.push_back({function, i, end});
      end += variable.size;
    }
  };
  for (const uint32_t function : reachable_functions(module, kernel)) {
    place(module.functions[function].variables, static_cast<int32_t>(function), false);
  }
  place(module.variables, -1, false);
  place(module.variables, -1, true);
  return layout;
}

std::vector<Rewrite> rewrites(const Module& module, uint32_t function, const SharedLayout& /*layout*/) {
  return std::vector<Rewrite>(module.functions[function].body.size());
}

}  // namespace warplab::ptx
