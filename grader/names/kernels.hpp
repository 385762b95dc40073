#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::names {

struct ListedKernel {
  std::string name;
  std::string detail;  ///< What follows the name, to tell overloads apart.
};

/// What reports call a program's kernels. A library's templates have names that fill several lines each. All names
/// here are demangled and without parameters: "tile<32>".
class KernelNames {
 public:
  explicit KernelNames(const std::vector<std::string>& all);

  /// A short name stays as it is. A long one loses its namespaces, and those of its template arguments that all the
  /// instantiations share: "reduce<…, 256, true>". Two that would then be alike are numbered.
  std::string brief(const std::string& name) const;

  /// The text, with the brief name wherever it has a long one.
  std::string briefly(std::string text) const;

  /// About three lines at most: "copy, tile<16>, tile<32>, reduce<…> (12 instantiations) and 30 more".
  std::string list(const std::vector<ListedKernel>& kernels) const;

 private:
  std::map<std::string, std::string> brief_;  // Of the long names only.
};

/// The same for a kernel that need not be told from any other.
std::string brief_kernel_name(const std::string& name);

}  // namespace warplab::names
