#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

/// Pages are Mustache templates, in templates/. C++ gathers what a page says, and the template says how it looks.
///
///     render("hazard", {{"title", "Race"}, {"quote", quote_html(where, sources)}})
namespace warplab::report {

/// Any bytes, made safe as the text or a quoted attribute of HTML or XML.
std::string escaped(std::string_view text);

/// Markup, such as a template makes. It is the only kind of value that reaches a page unescaped, so `{{name}}` is right
/// for every value and no template can let a user's text through.
struct Html {
  std::string markup;

  bool empty() const { return markup.empty(); }
  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

struct Field;
struct Value;
using Fields = std::vector<Field>;
using List = std::vector<Value>;

/// What a template is given. A section is left out if its value is false, empty or absent; the number 0 is shown.
struct Value {
  Value(const char* text);
  Value(std::string_view text);
  Value(const std::string& text);
  Value(Html html);
  Value(List list);
  Value(Fields named);
  Value(bool on);
  template <std::integral Number>
  Value(Number number) : Value(std::to_string(number)) {}
  /// The caller chooses how many digits to show.
  Value(double) = delete;

  std::string markup;
  List items;
  Fields fields;
  bool on = false;
};

struct Field {
  std::string name;
  Value value;
};

/// templates/NAME.mustache, filled in, without the white space at its ends.
Html render(std::string_view name, const Fields& fields);

/// A file of templates/ as it is: a style sheet or a script.
Html asset(std::string_view file);

}  // namespace warplab::report
