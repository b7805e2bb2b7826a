// Declarations, and the look-up of names.
#include "prism/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/fold.hpp"
#include "core/suggestion.hpp"
#include "parsers/nesting.hpp"
#include "prism/restore.hpp"

namespace cosmos::prism {
namespace {

Expr given_value(const syntax::Constant& constant, double value) {
  if (constant.type == Type::real) return Expr::real(value);
  const bool is_boolean = constant.type == Type::boolean;
  if (is_boolean && (value == 0 || value == 1)) return Expr::boolean(value == 1);
  if (!is_boolean && fits_integer(value)) {
    return Expr::integer(static_cast<std::int32_t>(value));
  }
  throw Error(constant.name.span,
              fmt::format("--const gives {} to '{}', which must be {}", value, constant.name.text,
                          is_boolean ? "true or false" : "an integer that fits in 32 bits"));
}

Error missing_values(const Span& span, const std::vector<std::string>& names) {
  return {span, fmt::format("no value for the constant{} '{}'; add --const {}=...",
                            names.size() > 1 ? "s" : "", fmt::join(names, "', '"),
                            fmt::join(names, "=...,"))};
}

}  // namespace

Scope::Scope(Loading& loading, Extension extension)
    : loading_(loading), extension_(std::move(extension)) {}

Scope::Symbol& Scope::add(const syntax::Name& name) {
  const auto [entry, is_new] = symbols_.try_emplace(name.text, Symbol{.span = name.span});
  if (is_new) return entry->second;
  const Span& other = entry->second.span;
  throw Error(name.span, fmt::format("'{}' is declared twice", name.text),
              {{other, other.source ? "it is also declared here" : "the model declares it too"}});
}

void Scope::declare(const syntax::Name& name, const Expr& value) { add(name).plain.value = value; }

void Scope::declare_all(const syntax::File& file) {
  for (const syntax::Constant& constant : file.constants) {
    Symbol& symbol = add(constant.name);
    symbol.constant = &constant;
    if (const auto given = loading_.overrides.declare(constant.name.text)) {
      symbol.plain.value = given_value(constant, *given);
    }
  }
  for (const syntax::Definition& formula : file.formulas)
    add(formula.name).formula = &formula.value;
}

void Scope::require_values(const std::vector<syntax::Constant>& constants) const {
  std::vector<std::string> names;
  Span first;
  for (const syntax::Constant& constant : constants) {
    if (constant.value.is_present() || symbols_.at(constant.name.text).plain.value) continue;
    if (names.empty()) first = constant.name.span;
    names.push_back(constant.name.text);
  }
  if (!names.empty()) throw missing_values(first, names);
}

void Scope::rename(std::unordered_map<std::string, std::string> renaming) {
  renaming_ = std::move(renaming);
  renamed_formulas_ = {};
}

const std::string& Scope::renamed(const std::string& name) const {
  const auto found = renaming_.find(name);
  return found == renaming_.end() ? name : found->second;
}

void Scope::reach_depth(std::int64_t depth, const Span& span) {
  deepest_ = std::max(deepest_, depth);
  parsers::require_written_out_depth(depth, loading_.limits, span);
}

Expr Scope::force(Lazy& lazy, const syntax::Name& use, const std::function<Expr()>& compute) {
  if (lazy.in_progress) {
    throw Error(use.span, fmt::format("'{}' is defined in terms of itself", use.text));
  }
  if (!lazy.value) {
    const Restore busy(lazy.in_progress, true);
    const Restore measure(deepest_, depth_);
    lazy.value = compute();
    lazy.depth = lazy.value->is_constant() ? 0 : deepest_ - depth_;
  }
  reach_depth(depth_ + lazy.depth, use.span);
  return *lazy.value;
}

Expr Scope::value_of(const syntax::Name& name) {
  // Formulas are written out before a module is renamed, so their own names are never renamed.
  auto found = symbols_.find(name.text);
  if (found != symbols_.end() && found->second.formula != nullptr) {
    Symbol& symbol = found->second;
    return force(renaming_.empty() ? symbol.plain : renamed_formulas_[name.text], name,
                 [&] { return any(*symbol.formula); });
  }
  const std::string text = renamed(name.text);
  found = symbols_.find(text);
  if (found == symbols_.end()) {
    throw Error(name.span, fmt::format("unknown name '{}'{}", text,
                                       suggestion_for(text, std::views::keys(symbols_))));
  }
  Symbol& symbol = found->second;
  return force(symbol.plain, name, [&] {
    const Restore outside_modules(renaming_, {});
    if (symbol.formula != nullptr) return any(*symbol.formula);
    if (!symbol.constant->value.is_present()) throw missing_values(name.span, {text});
    return constant(symbol.constant->value, symbol.constant->type, "the value of a constant");
  });
}

}  // namespace cosmos::prism
