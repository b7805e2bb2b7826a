// Looks up places, colours, variables and the cells of arrays.
#include "lha/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cosmos::lha {

using parsers::Expression;

namespace {

[[noreturn]] void refuse_variable(const Expression& use) {
  throw Error(use.span, fmt::format("the variable '{}' cannot be read here: labels and flows see "
                                    "only constants and the state of the model",
                                    use.text));
}

}  // namespace

ModelNames::ModelNames(const Model& model) : model_(model) {
  variables_.reserve(model.variables.size());
  for (VariableId id = 0; id < model.variables.size(); ++id) {
    variables_.emplace(model.variables[id].name, id);
  }
  for (const Family& family : model.place_families) families_.emplace(family.name, &family);
  for (std::uint32_t i = 0; i < model.colour_classes.size(); ++i) {
    const ColourClass& colour_class = model.colour_classes[i];
    Colour colour{i, 0};
    for (const std::string& name : colour_class.colours) {
      colours_.emplace(name, colour);
      colours_.emplace(fmt::format("Color_{}_{}", colour_class.name, name), colour);
      ++colour.position;
    }
  }
}

std::optional<Expr> ModelNames::value(const std::string& name, bool quoted) const {
  const auto label = model_.labels.find(name);
  if (quoted && label != model_.labels.end()) return label->second;
  if (const auto found = variables_.find(name); found != variables_.end()) {
    return model_.read(found->second);
  }
  if (const auto found = model_.definitions.find(name); found != model_.definitions.end()) {
    return found->second;
  }
  if (label != model_.labels.end()) return label->second;
  return std::nullopt;
}

std::optional<Expr> ModelNames::colour(const Expression& name) const {
  const auto [first, last] = colours_.equal_range(name.text);
  if (first == last) return std::nullopt;
  for (auto other = first; other != last; ++other) {
    if (other->second.position == first->second.position) continue;
    throw Error(name.span,
                fmt::format("'{0}' is a colour of several classes; name one, as in Color_{1}_{0}",
                            name.text, model_.colour_classes[first->second.colour_class].name));
  }
  return Expr::real(first->second.position);
}

std::optional<std::int32_t> ModelNames::find_in(std::uint32_t colour_class,
                                                const std::string& name) const {
  for (auto [colour, last] = colours_.equal_range(name); colour != last; ++colour) {
    if (colour->second.colour_class == colour_class) return colour->second.position;
  }
  return std::nullopt;
}

Expr ModelNames::position_in(std::uint32_t colour_class, const Expression& index,
                             const parsers::Scope& scope) const {
  const std::string name = index.is_name() ? index.text : "";
  if (const auto found = find_in(colour_class, name)) return Expr::real(*found);
  Expr position = resolve_number(index, scope);
  const ColourClass& colours = model_.colour_classes[colour_class];
  if (!position.is_constant()) return position;
  const double value = position.value();
  const auto namesake = find_in(colour_class, fmt::format("{}", value));
  if (namesake && *namesake != value) {
    throw Error(
        index.span,
        fmt::format(
            "the colour \"{0}\" is not at the position {0}; put the colour's name in quotes",
            value));
  }
  if (!colours_.contains(name) && value == std::floor(value) && value >= 0 &&
      value < static_cast<double>(colours.colours.size())) {
    return position;
  }
  throw Error(index.span, fmt::format("this is not a colour of the class '{}'", colours.name));
}

std::optional<Expr> ModelNames::colour_count(const Expression& subscript,
                                             const parsers::Scope& scope) const {
  const auto found = families_.find(subscript.text);
  if (found == families_.end()) return std::nullopt;
  const Family& family = *found->second;
  const std::size_t rank = family.classes.size();
  require_operands(subscript, rank);
  std::vector<Expr> wanted;
  wanted.reserve(rank);
  for (std::size_t i = 0; i < rank; ++i) {
    wanted.push_back(position_in(family.classes[i], subscript.operands[i], scope));
  }

  if (std::ranges::all_of(wanted, &Expr::is_constant)) {
    std::size_t member = 0;
    for (std::size_t i = 0; i < rank; ++i) {
      member = member * model_.colour_classes[family.classes[i]].colours.size() +
               static_cast<std::size_t>(wanted[i].value());
    }
    return model_.read(family.members[member]);
  }
  std::vector<Expr> counts;
  for (std::size_t member = 0; member < family.members.size(); ++member) {
    const std::int32_t* colours = &family.colours[member * rank];
    const auto may_be = [](const Expr& index, std::int32_t colour) {
      return !index.is_constant() || index.is(colour);
    };
    if (!std::equal(wanted.begin(), wanted.end(), colours, may_be)) continue;
    Expr chosen;
    for (std::size_t i = 0; i < rank; ++i)
      chosen = chosen & equal(wanted[i], Expr::real(colours[i]));
    counts.push_back(conditional(chosen, model_.read(family.members[member]), Expr::integer(0)));
  }
  return Expr::make(Op::add, std::move(counts));
}

std::vector<std::string> ModelNames::names() const {
  std::vector<std::string> all;
  all.reserve(model_.variables.size());
  for (const Variable& variable : model_.variables) all.push_back(variable.name);
  for (const auto& entry : model_.definitions) all.push_back(entry.first);
  for (const auto& entry : model_.labels) all.push_back(entry.first);
  for (const auto& entry : colours_) all.push_back(entry.first);
  return all;
}

AutomatonScope::AutomatonScope(const ModelNames& model, const Automaton& automaton, Sees sees,
                               Bindings bindings)
    : model_(model), automaton_(automaton), sees_(sees), bindings_(std::move(bindings)) {}

std::optional<Expr> AutomatonScope::find(const Expression& use) const {
  if (use.is_name()) return find_name(use);
  if (use.kind != Expression::Kind::subscript) return std::nullopt;
  if (auto cell = find_cell(use)) return cell;
  return model_.colour_count(use, *this);
}

std::optional<Expr> AutomatonScope::find_name(const Expression& use) const {
  const bool quoted = use.kind == Expression::Kind::quoted;
  const auto own = automaton_.definitions.find(use.text);
  const bool is_own =
      own != automaton_.definitions.end() && !(quoted && model_.model().labels.contains(use.text));
  if (is_own && (own->second.is_constant() || sees_ == Sees::variables_too)) return own->second;
  if (auto value = model_.value(use.text, quoted)) return value;
  if (is_own) refuse_variable(use);
  if (auto binding = bindings_ ? bindings_(use) : std::nullopt) return binding;
  return model_.colour(use);
}

std::optional<Expr> AutomatonScope::find_cell(const Expression& use) const {
  const auto found = automaton_.arrays.find(use.text);
  if (found == automaton_.arrays.end()) return std::nullopt;
  const MonitorArray& array = automaton_.monitor.arrays[found->second];
  if (sees_ != Sees::variables_too) refuse_variable(use);
  require_operands(use, 1);
  const Expr index = Expr::make(Op::floor, {resolve_number(use.operands[0], *this)});
  if (!index.is_constant()) {
    return Expr::make(Op::monitor_cell, {Expr::make(Op::to_integer, {index}, use.span)}, use.span,
                      found->second);
  }
  if (index.value() >= 0 && index.value() < array.size) {
    return monitor_variable(array.first + static_cast<std::size_t>(index.value()));
  }
  throw Error(use.operands[0].span, fmt::format("the indices of '{}' are 0 to {}, but this is {}",
                                                use.text, array.size - 1, index.value()));
}

std::vector<std::string> AutomatonScope::names() const {
  std::vector<std::string> all = model_.names();
  for (const auto& entry : automaton_.definitions) all.push_back(entry.first);
  for (const MonitorArray& array : automaton_.monitor.arrays) all.push_back(array.name);
  std::ranges::sort(all);
  return all;
}

}  // namespace cosmos::lha
