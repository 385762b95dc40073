#include "common/toml_table.hpp"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab {

struct Toml::Document {
  std::string file;
  toml::table root;
};

namespace {

constexpr size_t kLargestFile = 1 << 20;

const toml::node& node_of(const void* node) { return *static_cast<const toml::node*>(node); }

[[noreturn]] void refuse_at(const std::string& file, const toml::source_region& place, std::string_view message) {
  throw Error(warplab::format("{}:{}: {}", file, std::max<uint32_t>(place.begin.line, 1), printable_line(message)));
}

bool has_curly_quotes(const std::string& text, size_t line) {
  const std::vector<std::string> lines = split_lines(text);
  return line >= 1 && line <= lines.size() && (contains(lines[line - 1], "“") || contains(lines[line - 1], "‘"));
}

}  // namespace

Toml::Toml(std::shared_ptr<const Document> document, const void* node, std::string name)
    : document_(std::move(document)), node_(node), name_(std::move(name)) {}

Toml Toml::read(const fs::path& file) {
  auto document = std::make_shared<Document>();
  document->file = printable_line(file.string());
  const std::string bytes = read_file(file, kLargestFile + 1);
  if (bytes.size() > kLargestFile) throw Error(document->file + " is over 1 MiB, which no settings file needs.");
  const std::optional<std::string> text = decode_text(bytes);
  if (!text) throw Error(document->file + " is not a text file. Save it as plain text.");
  try {
    document->root = toml::parse(*text);
  } catch (const toml::parse_error& error) {
    const bool curly = has_curly_quotes(*text, error.source().begin.line);
    refuse_at(document->file, error.source(),
              curly ? "this line has curly quotes, as a word processor writes them. Use straight ones: \"."
                    : error.description());
  }
  const toml::node* root = &document->root;
  return {std::move(document), root, "the file"};
}

void Toml::refuse(const std::string& message) const { refuse_at(document_->file, node_of(node_).source(), message); }

std::string Toml::place() const {
  return warplab::format("{}:{}", document_->file, node_of(node_).source().begin.line);
}

bool Toml::is_text() const { return node_of(node_).is_string(); }

std::vector<std::string> Toml::keys() const {
  const toml::table* table = node_of(node_).as_table();
  if (table == nullptr) refuse(name_ + " must be a table.");
  std::vector<std::string> all;
  for (const auto& entry : *table) all.emplace_back(entry.first.str());
  std::stable_sort(all.begin(), all.end(), [&](const std::string& a, const std::string& b) {
    return table->get(a)->source().begin < table->get(b)->source().begin;
  });
  return all;
}

void Toml::allow_only(const std::vector<std::string>& keys) const {
  for (const std::string& key : this->keys()) {
    if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    const std::string guess = did_you_mean(key, keys);
    (*this)[key].refuse(warplab::format("unknown key '{}'.{}", key,
                                        guess.empty() ? " The keys here are " + listed(keys) + "." : guess));
  }
}

std::optional<Toml> Toml::find(const std::string& key) const {
  const toml::table* table = node_of(node_).as_table();
  if (table == nullptr) refuse(name_ + " must be a table.");
  const toml::node* value = table->get(key);
  if (value == nullptr) return std::nullopt;
  return Toml(document_, value, "`" + key + "`");
}

Toml Toml::operator[](const std::string& key) const {
  std::optional<Toml> value = find(key);
  if (!value) refuse(warplab::format("{} needs the key `{}`.", name_, key));
  return *value;
}

std::string Toml::text() const {
  const auto* value = node_of(node_).as_string();
  if (value == nullptr) refuse(name_ + " must be text, in quotes.");
  return value->get();
}

std::string Toml::date_text() const {
  const toml::node& node = node_of(node_);
  if (node.is_string()) return text();
  std::ostringstream written;
  if (const auto* date = node.as_date()) written << date->get();
  if (const auto* time = node.as_date_time()) written << time->get();
  if (written.view().empty()) refuse(name_ + " must be a date and a time, such as \"2026-10-05 23:59\".");
  return written.str();
}

int64_t Toml::integer(int64_t low, int64_t high) const {
  const auto* value = node_of(node_).as_integer();
  if (value == nullptr) refuse(name_ + " must be a whole number.");
  if (value->get() < low || value->get() > high) refuse(warplab::format("{} must be from {} to {}.", name_, low, high));
  return value->get();
}

double Toml::real() const {
  if (node_of(node_).is_integer()) return static_cast<double>(integer());
  const auto* value = node_of(node_).as_floating_point();
  if (value == nullptr || !std::isfinite(value->get())) refuse(name_ + " must be a number.");
  return value->get();
}

std::vector<Toml> Toml::items() const {
  const toml::array* array = node_of(node_).as_array();
  if (array == nullptr) {
    refuse(name_ + (node_of(node_).is_table() ? " must be a list of tables: write [[...]] for each, not [...]."
                                              : " must be a list, in square brackets."));
  }
  const std::string each = name_.starts_with("each") ? "each value in " + name_.substr(13) : "each item of " + name_;
  std::vector<Toml> all;
  for (const toml::node& item : *array) all.push_back({document_, &item, each});
  return all;
}

}  // namespace warplab
