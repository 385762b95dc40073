#include "grader/course/expression.hpp"

#include <algorithm>
#include <boost/spirit/home/x3.hpp>
#include <cmath>

namespace warplab::course {
namespace {
namespace grammar {

namespace x3 = boost::spirit::x3;

/// It also bounds the parser's recursion.
constexpr size_t kLongest = 400;

const auto take = [](auto& at) { x3::_val(at) = x3::_attr(at); };
const auto look_up = [](auto& at) { x3::_val(at) = x3::get<Lookup>(at).get()(x3::_attr(at)); };

/// Combines the value so far with the one just read.
template <class Operation>
auto fold(Operation operation) {
  return [=](auto& at) { x3::_val(at) = operation(x3::_val(at), x3::_attr(at)); };
}
auto of_operand(double (*function)(double)) {
  return fold([=](double /*none yet*/, double operand) { return function(operand); });
}

const x3::rule<class Either, double> either;
const x3::rule<class Both, double> both;
const x3::rule<class Comparison, double> comparison;
const x3::rule<class Sum, double> sum;
const x3::rule<class Product, double> product;
const x3::rule<class Operand, double> operand;

const auto name = x3::rule<class Name, std::string>() =
    x3::raw[x3::lexeme[x3::char_("a-zA-Z_") >> *x3::char_("a-zA-Z0-9_")]];
auto call(const char* function) { return x3::lit(function) >> '('; }

// clang-format off
const auto either_def = both[take] >> *("||" >> both[fold([](double a, double b) { return a != 0 || b != 0; })]);
const auto both_def = comparison[take] >> *("&&" >> comparison[fold([](double a, double b) { return a != 0 && b != 0; })]);
const auto comparison_def = sum[take] >> -(
    ("==" >> sum[fold(std::equal_to())])   | ("!=" >> sum[fold(std::not_equal_to())]) |
    ("<=" >> sum[fold(std::less_equal())]) | (">=" >> sum[fold(std::greater_equal())]) |
    ('<' >> sum[fold(std::less())])        | ('>' >> sum[fold(std::greater())]));
const auto sum_def = product[take] >> *(('+' >> product[fold(std::plus())]) | ('-' >> product[fold(std::minus())]));
const auto product_def = operand[take] >> *(
    ('*' >> operand[fold(std::multiplies())]) |
    ('/' >> operand[fold([](double a, double b) { return b == 0 ? 0 : a / b; })]) |
    ('%' >> operand[fold([](double a, double b) { return b == 0 ? 0 : std::fmod(a, b); })]));
const auto operand_def =
    ('(' >> either[take] >> ')') |
    ('-' >> operand[of_operand([](double a) { return -a; })]) |
    (call("ceil") >> either[of_operand(std::ceil)] >> ')') |
    (call("floor") >> either[of_operand(std::floor)] >> ')') |
    (call("log2") >> either[of_operand(std::log2)] >> ')') |
    (call("sqrt") >> either[of_operand(std::sqrt)] >> ')') |
    (call("min") >> either[take] >> ',' >> either[fold([](double a, double b) { return std::min(a, b); })] >> ')') |
    (call("max") >> either[take] >> ',' >> either[fold([](double a, double b) { return std::max(a, b); })] >> ')') |
    name[look_up] | x3::double_[take];
// clang-format on

BOOST_SPIRIT_DEFINE(either, both, comparison, sum, product, operand)

}  // namespace grammar
}  // namespace

std::optional<double> evaluate(const std::string& expression, const Lookup& value_of) {
  namespace x3 = grammar::x3;
  double value = 0;
  auto next = expression.begin();
  const bool whole = expression.size() <= grammar::kLongest &&
                     x3::phrase_parse(next, expression.end(), x3::with<Lookup>(std::cref(value_of))[grammar::either],
                                      x3::char_(" \t\r\n"), value) &&
                     next == expression.end();
  return whole ? std::optional(value) : std::nullopt;
}

std::vector<std::string> names_in(const std::string& expression) {
  std::vector<std::string> names;
  evaluate(expression, [&](const std::string& name) {
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    return 1.0;
  });
  return names;
}

}  // namespace warplab::course
