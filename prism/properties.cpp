#include "prism/properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>

#include "core/suggestion.hpp"
#include "prism/labels.hpp"
#include "prism/path_formulas.hpp"
#include "prism/scope.hpp"

namespace cosmos::prism {
namespace {

using syntax::Node;

/// The types that a filter takes and gives; none stands for that of its operand.
struct FilterRule {
  std::string_view name;
  enum class Takes : std::uint8_t { truth, number, anything } takes;
  std::optional<Type> gives;
};
using Takes = FilterRule::Takes;
constexpr std::array filter_rules{
    FilterRule{"min", Takes::number},
    FilterRule{"max", Takes::number},
    FilterRule{"sum", Takes::number},
    FilterRule{"range", Takes::number},
    FilterRule{"avg", Takes::number, Type::real},
    FilterRule{"argmin", Takes::number, Type::boolean},
    FilterRule{"argmax", Takes::number, Type::boolean},
    FilterRule{"count", Takes::truth, Type::integer},
    FilterRule{"forall", Takes::truth},
    FilterRule{"exists", Takes::truth},
    FilterRule{"first", Takes::anything},
    FilterRule{"state", Takes::anything},
    FilterRule{"print", Takes::anything},
    FilterRule{"printall", Takes::anything},
};

/// On one line and without comments, for reports.
std::string one_line(const std::string& written) {
  std::string line;
  bool quoted = false;
  for (std::size_t i = 0; i < written.size(); ++i) {
    quoted = quoted != (written[i] == '"');
    if (!quoted && written.compare(i, 2, "//") == 0) {
      i = std::min(written.find_first_of("\r\n", i), written.size()) - 1;
    } else if (quoted || std::string_view(" \t\r\n").find(written[i]) == std::string_view::npos) {
      line += written[i];
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

class PropertyReader {
 public:
  PropertyReader(const Model& model, Loading& loading)
      : model_(model), scope_(loading, [this](const Node& node) { return extension(node); }) {
    for (VariableId id = 0; id < model.variables.size(); ++id) {
      const Variable& variable = model.variables[id];
      if (scope_.declares(variable.name)) continue;
      scope_.declare({variable.name, variable.span}, model.read(id));
    }
    for (const auto& [name, value] : model.definitions) {
      if (!scope_.declares(name)) scope_.declare({name}, value);
    }
    for (const auto& [name, value] : model.labels) quoted_[name].lazy.value = value;
    quoted_["init"].lazy.value = result_.initial_states = initial_states(model);
    quoted_.try_emplace("deadlock");
  }

  Properties read(const std::vector<syntax::File>& files) && {
    for (const syntax::File& file : files) {
      scope_.declare_all(file);
      for (const syntax::Definition& label : file.labels) declare_quoted(label, true);
      for (const syntax::Definition& property : file.properties) {
        if (!property.name.text.empty()) declare_quoted(property, false);
      }
    }
    for (const syntax::File& file : files) {
      for (const auto& [name, tree] : file.properties) {
        Property property{name.text, one_line(text_of(tree.span)), tree.span};
        try {
          property.formula = name.text.empty() ? scope_.any(tree) : value_of_quoted(name);
        } catch (const Error& error) {
          property.formula = error;
        }
        result_.list.push_back(std::move(property));
      }
    }
    return std::move(result_);
  }

 private:
  struct Quoted {
    const Node* tree = nullptr;
    bool is_label = true;
    Scope::Lazy lazy;
  };

  void declare_quoted(const syntax::Definition& definition, bool is_label) {
    require_free_label(definition.name, quoted_.contains(definition.name.text));
    quoted_[definition.name.text] = {&definition.value, is_label};
  }

  Expr value_of_quoted(const syntax::Name& name) {
    const auto found = quoted_.find(name.text);
    if (found == quoted_.end()) {
      // Quotes also reach a place whose name is a keyword, or no identifier.
      if (scope_.declares(name.text)) return scope_.value_of(name);

      throw Error(name.span, fmt::format("unknown label or property \"{}\"{}", name.text,
                                         suggestion_for(name.text, std::views::keys(quoted_))));
    }
    Quoted& quoted = found->second;
    return scope_.force(quoted.lazy, name, [&] {
      if (quoted.tree == nullptr) return deadlock_label(model_);
      return quoted.is_label ? scope_.typed(*quoted.tree, Type::boolean) : scope_.any(*quoted.tree);
    });
  }

  Expr extension(const Node& node) {
    switch (node.kind) {
      case Node::Kind::quoted: return value_of_quoted({node.text, node.span});
      case Node::Kind::filter: return filter(node);
      case Node::Kind::probability: return measure(node, read_probability(node[2], model_, scope_));
      case Node::Kind::reward:
        return measure(
            node, read_expectation(node[2], read_reward(node[0], node.span, model_, scope_), model_,
                                   scope_));
      case Node::Kind::expected_time:
        return measure(node, read_expectation(node[2], {.rate = Expr::real(1)}, model_, scope_));
      case Node::Kind::steady_state:
        return measure(node, Expectation{Expectation::Kind::long_run,
                                         {.rate = to_real(scope_.typed(node[2], Type::boolean))}});
      case Node::Kind::quantifier:
        throw Error(node.span, fmt::format("the CTL operator {} is not supported", node.text));
      default:
        throw Error(
            node.span,
            fmt::format("LTL is not supported: {} must stand alone in the brackets of P or R",
                        node.text));
    }
  }

  Expr add(Operator op, Type type) {
    result_.operators.push_back(std::move(op));
    return Expr::leaf(Op::argument, type, result_.operators.size() - 1);
  }

  Expr measure(const Node& node, decltype(Operator::what) what) {
    Operator op{.what = std::move(what), .span = node.span};
    if (node.text == "min" || node.text == "max") {
      op.optimum = node.text == "min" ? Optimum::minimum : Optimum::maximum;
    } else if (!node.text.empty()) {
      throw Error(node.span,
                  fmt::format("'{}' is for interval models, which are not supported", node.text));
    }
    const Node& bound = node[1];
    if (!bound.is_present()) return add(std::move(op), Type::real);

    const Expr limit = scope_.constant(bound[0], Type::real, "a bound");
    const bool is_share = node.kind != Node::Kind::reward;
    if (std::isnan(limit.value()) || (is_share && (limit.value() < 0 || limit.value() > 1))) {
      throw Error(bound[0].span, fmt::format("the bound is {}, but must be {}", limit.value(),
                                             is_share ? "between 0 and 1" : "a number"));
    }
    const bool from_below = bound.op == Op::greater || bound.op == Op::greater_equal;
    op.deciding = from_below ? Optimum::minimum : Optimum::maximum;
    return Expr::make(bound.op, {add(std::move(op), Type::real), limit}, node.span);
  }

  Expr filter(const Node& node) {
    const auto* const rule = std::ranges::find(filter_rules, node.text, &FilterRule::name);
    if (rule == filter_rules.end()) {
      throw Error(node.span, fmt::format("unknown filter '{}'", node.text));
    }
    Filter result{.name = node.text};
    switch (rule->takes) {
      case Takes::truth: result.of = scope_.typed(node[0], Type::boolean); break;
      case Takes::number: result.of = scope_.number(node[0]); break;
      case Takes::anything: result.of = scope_.any(node[0]); break;
    }
    if (node[1].is_present()) result.states = scope_.typed(node[1], Type::boolean);
    const Type type = rule->gives.value_or(result.of.type());
    return add({.what = std::move(result), .span = node.span}, type);
  }

  const Model& model_;
  Scope scope_;
  std::map<std::string, Quoted> quoted_;  ///< Labels and named properties.
  Properties result_;
};

}  // namespace

Properties load_properties(const std::vector<SourcePtr>& sources, const Model& model,
                           Loading& loading) {
  std::vector<syntax::File> files;
  files.reserve(sources.size());
  for (const SourcePtr& source : sources) {
    files.push_back(syntax::parse_properties(source, loading.limits));
  }
  return PropertyReader(model, loading).read(files);
}

Expr load_state_function(const SourcePtr& source, const Model& model, Loading& loading) {
  const Properties all = load_properties({source}, model, loading);
  if (all.list.size() != 1) throw Error({source, 0, 0}, "expected one expression");
  const Property& only = all.list[0];
  if (const auto* error = std::get_if<Error>(&only.formula)) throw Error(*error);
  const auto& value = std::get<Expr>(only.formula);
  if (value.type() == Type::boolean || value.contains(Op::argument) || value.is_constant()) {
    throw Error(only.span,
                "expected a number that depends on the state, with no P, R, S or filter");
  }
  return to_real(value);
}

}  // namespace cosmos::prism
