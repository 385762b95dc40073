#include "grader/report/picture_html.hpp"

#include <stb/stb_image_write.h>

#include "grader/report/page.hpp"

namespace warplab::report {
namespace {

std::string png_in_base64(const grading::Picture& picture) {
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), size);
  };
  stbi_write_png_to_func(append, &png, picture.cols, picture.rows, 3, picture.rgb.data(), 0);
  return base64(png);
}

}  // namespace

Html pictures_html(const grading::Result& result) {
  if (result.pictures.empty()) return {};
  List pictures;
  for (const grading::Picture& picture : result.pictures) {
    pictures.emplace_back(Fields{{"caption", picture.caption}, {"png", png_in_base64(picture)}});
  }
  return render("pictures", {{"case", result.pictured_case}, {"pictures", pictures}});
}

}  // namespace warplab::report
