#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warplab {

/// A value in a TOML file that knows its place, so that every complaint names a line.
///
/// Asking for the wrong type throws Error. This is the one place that includes toml++, which is slow to compile.
class Toml {
 public:
  /// Reads a file however it was saved. Throws Error if it is not TOML.
  static Toml read(const fs::path& file);

  /// Throws an Error that reads "FILE:LINE: message".
  [[noreturn]] void refuse(const std::string& message) const;

  /// "FILE:LINE", for a complaint that can only be made later.
  std::string place() const;

  // Of a table.
  /// Refuses the first key that is not among these, suggesting the nearest.
  void allow_only(const std::vector<std::string>& keys) const;
  std::vector<std::string> keys() const;
  std::optional<Toml> find(const std::string& key) const;
  Toml operator[](const std::string& key) const;

  bool is_text() const;
  std::string text() const;
  /// A date, with or without a time, as ISO 8601 writes it. One that is in quotes comes back as it is.
  std::string date_text() const;
  int64_t integer(int64_t low = INT64_MIN, int64_t high = INT64_MAX) const;
  /// Finite, and written with or without a point.
  double real() const;
  std::vector<Toml> items() const;

 private:
  struct Document;
  Toml(std::shared_ptr<const Document> document, const void* node, std::string name);

  std::shared_ptr<const Document> document_;
  const void* node_;  ///< A toml::node, whose inline namespace keeps it from being declared here.
  std::string name_;  ///< For messages: "`points`", "each item of `hints`".
};

}  // namespace warplab
