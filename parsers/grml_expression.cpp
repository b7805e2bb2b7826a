// GrML's expressions, colours and multisets, as the syntax trees that the text formats have.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "parsers/grml_operators.hpp"
#include "parsers/grml_tree.hpp"
#include "parsers/symmetric_syntax.hpp"

namespace cosmos::parsers {
namespace {

Expression grml_term(const XmlElement& term);

std::vector<Expression> grml_terms(const XmlElement& parent) {
  const std::vector<XmlElement> children = grml_children(parent);
  std::vector<Expression> terms;
  terms.reserve(children.size());
  for (const XmlElement& child : children) terms.push_back(grml_term(child));
  return terms;
}

Expression grml_number(const XmlText& text) { return Expression::number(text.number(), text.span); }

Expression grml_operation(Op op, const XmlElement& term) {
  const Span span = term.span();
  std::vector<Expression> operands = grml_terms(term);
  if (operands.empty()) throw Error(span, fmt::format("'{}' needs operands", grml_name(term)));
  if (op == Op::negate && operands.size() > 1) {
    for (std::size_t i = 1; i < operands.size(); ++i) {
      operands[i] = Expression::operation(Op::negate, moved(std::move(operands[i])), span);
    }
    return Expression::operation(Op::add, std::move(operands), span);
  }
  if (op == Op::divide && operands.size() > 2) {
    Expression dividend = std::move(operands.front());
    operands.erase(operands.begin());
    Expression divisor = Expression::operation(Op::multiply, std::move(operands), span);
    operands = moved(std::move(dividend), std::move(divisor));
  }
  return Expression::operation(op, std::move(operands), span);
}

Expression grml_token(const XmlElement& token) {
  const GrmlFields fields(token, {"occurs", "tokenProfile"});
  const XmlElement profile = fields.get("tokenProfile");
  Expression tuple = Expression::call(net_call::tuple, grml_terms(profile), profile.span());
  const auto occurs = fields.find("occurs");
  if (!occurs) return tuple;
  return Expression::operation(Op::multiply, moved(grml_value(*occurs), std::move(tuple)),
                               token.span());
}

Expression grml_neighbour(const XmlElement& term) {
  const Span span = term.span();
  std::vector<Expression> operands = grml_terms(term);
  if (operands.empty() || operands.size() > 2) {
    throw Error(span, fmt::format("'{}' takes a colour and a number of steps", grml_name(term)));
  }
  // GreatSPN leaves out a step of 1.
  if (operands.size() == 1) operands.push_back(Expression::number(1, span));
  if (grml_name(term) == "--") {
    operands[1] = Expression::operation(Op::negate, moved(std::move(operands[1])), span);
  }
  return Expression::call(net_call::successor, std::move(operands), span);
}

Expression grml_colour(const XmlElement& term) {
  const bool by_name = grml_name(term) == "enumConst";
  const GrmlFields fields(term, {"type", by_name ? "enumValue" : "intValue"});
  Expression colour = by_name ? Expression::name(fields.text("enumValue").name())
                              : grml_number(fields.text("intValue"));
  return Expression::call(by_name ? net_call::by_name : net_call::by_position,
                          moved(Expression::name(fields.text("type").name()), std::move(colour)),
                          term.span());
}

Expression grml_selection(const XmlElement& term) {
  std::vector<Expression> operands = grml_terms(term);
  if (operands.size() < 2 || !operands[0].is_name()) {
    throw Error(term.span(), "'selectColor' takes a place and its colours");
  }
  std::string place = std::move(operands[0].text);
  operands.erase(operands.begin());
  return Expression::subscript(std::move(place), std::move(operands), term.span());
}

Expression grml_term(const XmlElement& term) {
  const std::string_view name = grml_name(term);
  if (is_among(name, {"expr", "function", "boolExpr", "markingExpr"})) return grml_value(term);
  if (is_among(name, {"numValue", "intValue"})) return grml_number(grml_text(term));
  if (name == "name") return Expression::name(grml_text(term).name());
  if (name == "boolValue") return Expression::boolean(grml_text(term).truth(), term.span());
  if (name == "token") return grml_token(term);
  if (is_among(name, {"++", "--"})) return grml_neighbour(term);
  if (is_among(name, {"enumConst", "intConst"})) return grml_colour(term);
  if (name == "selectColor") return grml_selection(term);
  if (name == "all") {
    const Name type = GrmlFields(term, {"type"}).text("type").name();
    return Expression::call(net_call::all, {Expression::name(type)}, term.span());
  }
  if (const auto op = grml_operator_named(name)) return grml_operation(*op, term);
  refuse_attribute(term);
}

}  // namespace

Expression grml_value(const XmlElement& holder) {
  if (holder.children().empty()) {
    const XmlText text = holder.text();
    if (!text.value.empty()) return grml_number(text);
    throw Error(holder.span(), fmt::format("'{}' is empty", grml_name(holder)));
  }
  std::vector<Expression> terms = grml_terms(holder);
  if (terms.size() == 1) return std::move(terms[0]);
  for (const XmlElement& child : holder.children()) {
    if (grml_name(child) == "token") continue;
    throw Error(holder.span(),
                fmt::format("'{}' must hold one expression, or tokens", grml_name(holder)));
  }
  return Expression::operation(Op::add, std::move(terms), holder.span());
}

}  // namespace cosmos::parsers
