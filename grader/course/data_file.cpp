#include "grader/course/data_file.hpp"

#include <stb/stb_image.h>

#include <memory>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::course {
namespace {

constexpr size_t kLargestDataFile = size_t{256} << 20;

std::string decode_image(const std::string& name, const std::string& bytes, abi::Data& data) {
  int cols = 0, rows = 0, channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()), &cols,
                            &rows, &channels, static_cast<int>(data.channels)),
      stbi_image_free);
  if (!pixels) throw Error(warplab::format("data/{} is not an image that can be read. Save it as PNG or JPEG", name));
  data.rows = rows;
  data.cols = cols;
  return {reinterpret_cast<const char*>(pixels.get()), static_cast<size_t>(data.rows * data.cols * data.channels)};
}

}  // namespace

std::vector<unsigned char> read_data(const fs::path& folder, const std::string& name, abi::Data& data) {
  // Only what is in the folder is hashed and exported with the lab.
  const fs::path relative = fs::path(name).lexically_normal();
  std::error_code unreadable;
  if (relative.is_absolute() || relative.native().starts_with('.') ||
      !fs::is_regular_file(folder / relative, unreadable)) {
    throw Error(warplab::format("the lab's data/ folder has no file '{}'", name));
  }
  if (fs::file_size(folder / relative) > kLargestDataFile)
    throw Error(warplab::format("data/{} is over 256 MiB", name));
  std::string bytes = read_file(folder / relative);
  if (data.kind == abi::Data::Kind::image) {
    bytes = decode_image(name, bytes, data);
  } else {
    if (data.kind == abi::Data::Kind::text) {
      const std::optional<std::string> text = decode_text(bytes);
      if (!text) throw Error(warplab::format("data/{} is not a text file", name));
      bytes = *text;
    }
    if (bytes.size() % data.channels != 0) {
      throw Error(warplab::format("data/{} is not a whole number of {}-byte elements", name, data.channels));
    }
    data.rows = 1;
    data.cols = static_cast<int64_t>(bytes.size() / data.channels);
  }
  return {bytes.c_str(), bytes.c_str() + bytes.size() + 1};
}

}  // namespace warplab::course
