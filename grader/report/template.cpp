#include "grader/report/template.hpp"

#include <kainjow/mustache.hpp>
#include <map>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"

namespace warplab::report {
namespace {

namespace mustache = kainjow::mustache;

mustache::data data_of(const Value& value);

mustache::data data_of(const Fields& fields) {
  mustache::data object;
  for (const Field& field : fields) object[field.name] = data_of(field.value);
  return object;
}

mustache::data data_of(const Value& value) {
  if (!value.markup.empty()) return value.markup;
  if (!value.fields.empty()) return data_of(value.fields);
  if (value.items.empty()) return value.on;
  mustache::data list(mustache::data::type::list);
  for (const Value& item : value.items) list.push_back(data_of(item));
  return list;
}

mustache::mustache& parsed(std::string_view name) {
  thread_local std::map<std::string, mustache::mustache> templates;
  const std::string file = warplab::format("{}.mustache", name);
  if (const auto known = templates.find(file); known != templates.end()) return known->second;
  mustache::mustache fresh(asset(file).markup);
  if (!fresh.is_valid()) throw Error(warplab::format("the template {} is damaged: {}.", file, fresh.error_message()));
  fresh.set_custom_escape([](const std::string& markup) { return markup; });  // A Value has escaped its own text.
  return templates.emplace(file, std::move(fresh)).first->second;
}

}  // namespace

std::string escaped(std::string_view text) {
  const std::string safe = mustache::html_escape(printable(text));
  // Valid Unicode, but an XML parser must refuse them.
  return replace_all(replace_all(safe, "\xef\xbf\xbe", "\\ufffe"), "\xef\xbf\xbf", "\\uffff");
}

Value::Value(const char* text) : markup(escaped(text)) {}
Value::Value(std::string_view text) : markup(escaped(text)) {}
Value::Value(const std::string& text) : markup(escaped(text)) {}
Value::Value(Html html) : markup(std::move(html.markup)) {}
Value::Value(List list) : items(std::move(list)) {}
Value::Value(Fields named) : fields(std::move(named)) {}
Value::Value(bool on) : on(on) {}

Html render(std::string_view name, const Fields& fields) {
  return {std::string(trim(parsed(name).render(data_of(fields))))};
}

Html asset(std::string_view file) { return {read_file(layout::data() / "grader/report/templates" / file)}; }

}  // namespace warplab::report
