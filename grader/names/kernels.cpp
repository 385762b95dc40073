#include "grader/names/kernels.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::names {
namespace {

constexpr size_t kLongestName = 60, kLongestArgument = 24, kLongestList = 180, kMostUnfolded = 3;

int nesting_of(char c) {
  if (c == '<' || c == '(' || c == '{' || c == '[') return 1;
  return c == '>' || c == ')' || c == '}' || c == ']' ? -1 : 0;
}

/// The pieces between the separators that are in no brackets.
std::vector<std::string_view> outer_pieces(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  size_t begin = 0;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth = std::max(0, depth + nesting_of(text[i]));
    if (depth > 0 || i < begin || !text.substr(i).starts_with(separator)) continue;
    pieces.push_back(trim(text.substr(begin, i - begin)));
    begin = i + separator.size();
  }
  pieces.push_back(trim(text.substr(begin)));
  return pieces;
}

/// "lib::tile<float, 32>" in its parts. They point into the name.
struct TemplateName {
  explicit TemplateName(std::string_view name) : stem(name) {
    const std::string_view last = outer_pieces(name, "::").back();
    bare = last.substr(0, last.find('<'));
    if (bare.size() == last.size() || !name.ends_with('>')) return;
    stem.remove_suffix(last.size() - bare.size());
    arguments = outer_pieces(last.substr(bare.size() + 1, last.size() - bare.size() - 2), ",");
  }

  std::string_view stem;  ///< "lib::tile".
  std::string_view bare;  ///< "tile".
  std::vector<std::string_view> arguments;
};

std::string without_namespaces(std::string_view type) {
  std::string plain = replace_all(type, "(anonymous namespace)::", "");
  for (size_t at = plain.find("::"); at != std::string::npos; at = plain.find("::", at)) {
    size_t start = at;
    while (start > 0 && (std::isalnum(static_cast<unsigned char>(plain[start - 1])) != 0 || plain[start - 1] == '_'))
      --start;
    if (start < at) plain.erase(start, at + 2 - start);
    at = start < at ? start : at + 2;
  }
  return plain;
}

std::string brief_argument(std::string_view argument) {
  const std::vector<std::string_view> scopes = outer_pieces(argument, "::");
  if (scopes.size() > 1 && scopes.back().starts_with("{lambda")) {
    const std::string_view function = scopes[scopes.size() - 2];
    return "lambda in " + shortened(function.substr(0, function.find_first_of("<(")), kLongestArgument);
  }
  std::string plain = without_namespaces(argument);
  if (plain.size() <= kLongestArgument) return plain;
  const TemplateName inner(plain);
  return shortened(inner.bare, kLongestArgument) + (inner.arguments.empty() ? "" : "<…>");
}

/// Those of the arguments that are `wanted`, as far as there is room. An ellipsis stands for each run of others.
std::string with_arguments(const TemplateName& name, const std::vector<bool>& wanted) {
  std::string bare = shortened(name.bare, kLongestName);
  if (name.arguments.empty()) return bare;
  std::vector<std::string> shown;
  size_t length = bare.size();
  for (size_t i = 0; i < name.arguments.size(); ++i) {
    std::string argument = wanted[i] ? brief_argument(name.arguments[i]) : "";
    length += wanted[i] ? argument.size() + 2 : 0;
    if (wanted[i] && length <= kLongestName) {
      shown.push_back(std::move(argument));
    } else if (shown.empty() || shown.back() != "…") {
      shown.emplace_back("…");
    }
  }
  return bare + "<" + join(shown, ", ") + ">";
}

/// For each place, whether the instantiations of one template have different arguments there. One alone has no need to
/// leave any out.
std::vector<bool> telling_arguments(const std::vector<TemplateName>& instances) {
  std::vector<bool> telling;
  const std::vector<std::string_view>& first = instances.front().arguments;
  for (const TemplateName& instance : instances) {
    telling.resize(std::max(telling.size(), instance.arguments.size()), instances.size() == 1);
    for (size_t i = 0; i < instance.arguments.size(); ++i) {
      if (i >= first.size() || instance.arguments[i] != first[i]) telling[i] = true;
    }
  }
  return telling;
}

}  // namespace

KernelNames::KernelNames(const std::vector<std::string>& all) {
  const std::set<std::string> distinct(all.begin(), all.end());
  std::map<std::string_view, std::vector<TemplateName>> templates;
  for (const std::string& name : distinct) {
    const TemplateName parts(name);
    templates[parts.stem].push_back(parts);
  }
  std::map<std::string_view, std::vector<bool>> telling;
  for (const auto& [stem, instances] : templates) telling[stem] = telling_arguments(instances);

  std::map<std::string, std::vector<std::string>> bearers;
  for (const std::string& name : distinct) {
    const TemplateName parts(name);
    bearers[name.size() <= kLongestName ? name : with_arguments(parts, telling[parts.stem])].push_back(name);
  }
  for (const auto& [cut, names] : bearers) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (names[i].size() > kLongestName)
        brief_[names[i]] = names.size() == 1 ? cut : warplab::format("{} #{}", cut, i + 1);
    }
  }
}

std::string KernelNames::brief(const std::string& name) const {
  const auto found = brief_.find(name);
  return found == brief_.end() ? name : found->second;
}

std::string KernelNames::briefly(std::string text) const {
  // Backwards, so that a name comes before any that it starts with.
  for (auto each = brief_.rbegin(); each != brief_.rend(); ++each) {
    if (contains(text, each->first)) text = replace_all(text, each->first, each->second);
  }
  return text;
}

std::string KernelNames::list(const std::vector<ListedKernel>& kernels) const {
  std::vector<std::vector<const ListedKernel*>> templates;
  std::map<std::string_view, size_t> places;
  for (const ListedKernel& kernel : kernels) {
    const TemplateName parts(kernel.name);
    const size_t place =
        parts.arguments.empty() ? templates.size() : places.emplace(parts.stem, templates.size()).first->second;
    if (place == templates.size()) templates.emplace_back();
    templates[place].push_back(&kernel);
  }

  std::vector<std::string> shown;
  size_t length = 0, left_out = 0;
  const auto add = [&](std::string text, size_t count) {
    length += text.size() + 2;
    if (shown.empty() || length <= kLongestList) {
      shown.push_back(std::move(text));
    } else {
      left_out += count;
    }
  };
  for (const std::vector<const ListedKernel*>& instances : templates) {
    const auto is_long = [](const ListedKernel* kernel) { return kernel->name.size() > kLongestName; };
    if (instances.size() > (std::ranges::any_of(instances, is_long) ? 1 : kMostUnfolded)) {
      add(warplab::format("{}<…> ({})", shortened(TemplateName(instances.front()->name).bare, kLongestName),
                          counted(instances.size(), "instantiation")),
          instances.size());
      continue;
    }
    for (const ListedKernel* kernel : instances) add(brief(kernel->name) + shortened(kernel->detail, kLongestName), 1);
  }
  if (left_out > 0) shown.push_back(grouped(left_out) + " more");
  return listed(shown);
}

std::string brief_kernel_name(const std::string& name) { return KernelNames({name}).brief(name); }

}  // namespace warplab::names
