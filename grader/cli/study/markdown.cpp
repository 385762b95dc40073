#include "grader/cli/study/markdown.hpp"

#include <dlfcn.h>
#include <md4c-html.h>

namespace warplab::cli::study {

std::optional<std::string> render_markdown(std::string_view markdown) {
  static void* const library = ::dlopen("libmd4c-html.so.0", RTLD_NOW);
  const auto render = library ? reinterpret_cast<decltype(&md_html)>(::dlsym(library, "md_html")) : nullptr;
  if (!render) return std::nullopt;

  std::string html;
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* out) {
    static_cast<std::string*>(out)->append(text, size);
  };
  if (render(markdown.data(), markdown.size(), append, &html, MD_DIALECT_GITHUB, MD_HTML_FLAG_SKIP_UTF8_BOM) != 0) {
    return std::nullopt;
  }
  return html;
}

}  // namespace warplab::cli::study
