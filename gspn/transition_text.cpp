// Reads (name, law, priority, weight, options...), of which all after the law may be left out.
#include "gspn/transition_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "parsers/law_words.hpp"

namespace cosmos::gspn {
namespace {

using parsers::Expression;

enum OptionKind : std::uint8_t { service_option, memory_option, guard_option };
constexpr std::array<std::pair<std::string_view, OptionKind>, 6> option_words{{
    {"SINGLE", service_option},
    {"INFINITE", service_option},
    {"MULTIPLE", service_option},
    {"ENABLINGMEMORY", memory_option},
    {"AGEMEMORY", memory_option},
    {"GUARD", guard_option},
}};

bool is_word_or_call(const Expression& field) {
  return !field.parenthesised &&
         (field.kind == Expression::Kind::name || field.kind == Expression::Kind::call);
}

std::optional<OptionKind> option_kind(const Expression& field) {
  if (!is_word_or_call(field)) return std::nullopt;
  for (const auto& [word, kind] : option_words) {
    if (word == field.text) return kind;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_field(const Expression& field, const char* what,
                               const std::vector<std::string>& words) {
  std::string help = did_you_mean(field.text, words);
  if (help.empty()) help = fmt::format(": one of {}", fmt::join(words, ", "));
  throw Error(field.span, fmt::format("expected {}{}", what, help));
}

/// USERDEFINE(x, cdf, low, high)
Delay read_user_law(const Expression& field, const parsers::Scope& scope) {
  const std::vector<Expression>& arguments = field.operands;
  if (arguments.size() != 4 || !arguments[0].is_name()) {
    throw Error(field.span, "expected USERDEFINE(x, the CDF at x, low, high)");
  }
  parsers::NameTable inner(&scope);
  inner.declare({arguments[0].text, arguments[0].span}, Expr::leaf(Op::argument, Type::real));
  return {Law::user_defined,
          {resolve_number(arguments[2], scope), resolve_number(arguments[3], scope)},
          resolve_number(arguments[1], inner)};
}

Delay read_delay(const Expression& field, const parsers::Scope& scope) {
  const auto law = parsers::law_named(field.text);
  if (!law || !is_word_or_call(field)) refuse_field(field, "a law", parsers::law_words());
  if (law == Law::user_defined) return read_user_law(field, scope);
  Delay delay{*law};
  for (const Expression& parameter : field.operands) {
    delay.parameters.push_back(resolve_number(parameter, scope));
  }
  return delay;
}

void read_option(const Expression& field, const parsers::Scope& scope, Transition& transition) {
  require_operands(field, field.text == "MULTIPLE" || field.text == "GUARD" ? 1 : 0);
  if (field.text == "INFINITE") {
    transition.servers = infinite_servers;
  } else if (field.text == "MULTIPLE") {
    transition.servers = resolve_integer(field.operands[0], scope, "the number of servers", 1);
  } else if (field.text == "AGEMEMORY") {
    transition.memory = Memory::age;
  } else if (field.text == "GUARD") {
    transition.guard = resolve_condition(field.operands[0], scope);
  }
}

}  // namespace

Transition read_transition(const parsers::TransitionSyntax& syntax, const parsers::Scope& scope) {
  const std::vector<Expression>& fields = syntax.fields;
  Transition transition{.name = syntax.name.text,
                        .delay = read_delay(fields[0], scope),
                        .mass_action = fields[0].text == parsers::mass_action_word,
                        .span = syntax.name.span};
  transition.span.end = fields[0].span.end;

  auto field = fields.begin() + 1;
  if (field != fields.end() && !option_kind(*field)) {
    // One number alone could be meant as either.
    if (field + 1 == fields.end() || option_kind(field[1])) {
      resolve_number(*field, scope);
      throw Error(field->span, "expected both a priority and a weight, or neither");
    }
    transition.priority = resolve_constant(field[0], scope, "a priority");
    if (const Expr weight = resolve_number(field[1], scope); !weight.is(1)) {
      transition.weight = weight;
    }
    field += 2;
  }
  std::array<const Expression*, 3> given{};
  for (; field != fields.end(); ++field) {
    const auto kind = option_kind(*field);
    if (!kind) {
      std::vector<std::string> words;
      words.reserve(option_words.size());
      for (const auto& option : option_words) words.emplace_back(option.first);
      refuse_field(*field, "a service, a memory or a guard", words);
    }
    if (const Expression* earlier = std::exchange(given[*kind], &*field)) {
      throw Error(field->span, fmt::format("'{}' cannot follow '{}'", field->text, earlier->text));
    }
    read_option(*field, scope, transition);
  }
  return transition;
}

}  // namespace cosmos::gspn
