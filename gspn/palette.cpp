// Every term that denotes colours is checked against its class here.
#include "gspn/palette.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace cosmos::gspn {

using parsers::Expression;
namespace net_call = parsers::net_call;

namespace {

constexpr std::int32_t any_sign = std::numeric_limits<std::int32_t>::min();

parsers::Name name_in(const Expression& use) { return {use.text, use.span}; }

}  // namespace

std::int64_t most_unfolded(const Limits& limits) {
  return std::min<std::int64_t>(limits.unfolded_transitions,
                                std::numeric_limits<std::int32_t>::max());
}

void refuse_unfolding(const Span& span, std::int64_t most, const char* things) {
  throw Error(
      span, fmt::format("the net unfolds to more than {} {}; --max-unfolded raises the limit", most,
                        things));
}

Palette::Palette(const parsers::SymmetricNetSyntax& net, const parsers::Scope& constants,
                 const Limits& limits)
    : constants_(constants) {
  for (const parsers::DomainSyntax& written : net.domains) {
    domain_names_.declare(written.name);
    Domain& domain = domains_.emplace_back();
    if (!written.factors.empty()) continue;
    domain.push_back(static_cast<ClassId>(classes_.size()));
    add_class(written, limits);
  }
  for (std::size_t i = 0; i < domains_.size(); ++i) {
    Domain product;
    for (const parsers::Name& factor : net.domains[i].factors) {
      product.push_back(simple_class(factor));
    }
    if (!product.empty()) domains_[i] = product;
  }
  for (const parsers::ColourVariableSyntax& variable : net.variables) {
    variables_.declare(variable.name);
    variable_classes_.push_back(simple_class(variable.colour_class));
  }
}

void Palette::add_class(const parsers::DomainSyntax& written, const Limits& limits) {
  const auto id = static_cast<ClassId>(classes_.size());
  std::vector<std::string>& colours = classes_.emplace_back(written.name.text).colours;
  ClassDetails& details = details_.emplace_back(written.circular);
  const std::int64_t most = most_unfolded(limits);
  for (const parsers::ColourRunSyntax& run : written.runs) {
    const std::int32_t first = size(id);
    for (const parsers::Name& colour : run.colours) colours.push_back(colour.text);
    if (run.colours.empty()) {
      const std::int32_t low = resolve_integer(run.low, constants_, "the first colour", any_sign);
      const std::int64_t high = resolve_integer(run.high, constants_, "the last colour", low);
      colour_count_ += high - low + 1;
      if (colour_count_ > most) refuse_unfolding(written.name.span, most, "colours");
      for (std::int64_t i = low; i <= high; ++i) colours.push_back(run.prefix + std::to_string(i));
      details.prefix = run.prefix;
      details.lowest_number = low;
    }
    details.runs.push_back({.colour_class = id, .first = first, .count = size(id) - first});
    if (!run.subclass) continue;
    subclass_names_.declare(*run.subclass);
    subclasses_.push_back(details.runs.back());
  }
  if (written.runs.size() == 1 && written.runs[0].colours.empty()) return;
  details.positions.reserve(colours.size());
  for (const std::string& colour : colours) {
    if (details.positions.try_emplace(colour, details.positions.size()).second) continue;
    throw Error(written.name.span,
                fmt::format("the class '{}' has the colour '{}' twice", written.name.text, colour));
  }
}

const Domain& Palette::domain(const parsers::Name& name) const {
  return domains_[domain_names_.number_of(name)];
}

ClassId Palette::simple_class(const parsers::Name& name) const {
  const Domain& classes = domain(name);
  if (classes.size() == 1) return classes[0];
  throw Error(name.span, fmt::format("'{}' is a product, where one class is needed", name.text));
}

void Palette::require_class(const ColourSet& set, ClassId wanted, const Span& span) const {
  if (set.colour_class == wanted) return;
  throw Error(span, fmt::format("expected a colour of the class '{}', but this is of '{}'",
                                classes_[wanted].name, classes_[set.colour_class].name));
}

std::optional<ColourSet> Palette::named_colour(std::string_view name, ClassId id) const {
  const ClassDetails& details = details_[id];
  if (const auto found = details.positions.find(name); found != details.positions.end()) {
    return ColourSet{.colour_class = id, .first = found->second};
  }
  if (!details.positions.empty() || !name.starts_with(details.prefix)) return std::nullopt;
  std::int32_t number = 0;
  std::from_chars(name.begin() + details.prefix.size(), name.end(), number);
  const std::int64_t position = std::int64_t{number} - details.lowest_number;
  if (position < 0 || position >= size(id) || classes_[id].colours[position] != name)
    return std::nullopt;
  return ColourSet{.colour_class = id, .first = static_cast<std::int32_t>(position)};
}

ColourSet Palette::constant_colour(const Expression& call) const {
  const ClassId id = simple_class(name_in(call.operands[0]));
  const Expression& which = call.operands[1];
  if (call.text == net_call::by_name) {
    if (const auto found = named_colour(which.text, id)) return *found;
    throw Error(which.span,
                fmt::format("the class '{}' has no colour '{}'{}", classes_[id].name, which.text,
                            did_you_mean(which.text, classes_[id].colours)));
  }
  const std::int32_t position = resolve_integer(which, constants_, "the position of a colour");
  if (position < size(id)) return {.colour_class = id, .first = position};
  throw Error(which.span, fmt::format("the positions in the class '{}' run from 0 to {}",
                                      classes_[id].name, size(id) - 1));
}

ColourSet Palette::neighbour(const Expression& call) const {
  ColourSet set = colour(call.operands[0]);
  if (!details_[set.colour_class].circular) {
    throw Error(call.span, fmt::format("'++' and '--' need a circular class, and '{}' is not one",
                                       classes_[set.colour_class].name));
  }
  const std::int64_t steps = resolve_integer(call.operands[1], constants_, "a step", any_sign);
  const std::int64_t turn = size(set.colour_class);
  set.first = static_cast<std::int32_t>((set.first + steps % turn + turn) % turn);
  return set;
}

std::optional<ColourSet> Palette::find_colour(const Expression& term,
                                              std::optional<ClassId> likely) const {
  if (term.kind == Expression::Kind::call) {
    if (term.text == net_call::successor) return neighbour(term);
    if (term.text == net_call::by_name || term.text == net_call::by_position) {
      return constant_colour(term);
    }
  }
  if (!term.is_name()) return std::nullopt;
  if (const auto variable = variables_.find(term.text)) {
    return ColourSet{.colour_class = variable_classes_[*variable], .variable = variable};
  }
  std::optional<ColourSet> found = likely ? named_colour(term.text, *likely) : std::nullopt;
  for (ClassId id = 0; !found && id < classes_.size(); ++id) found = named_colour(term.text, id);
  return found;
}

ColourSet Palette::colour(const Expression& term, std::optional<ClassId> wanted) const {
  const std::optional<ColourSet> found = find_colour(term, wanted);
  if (!found && term.is_name()) {
    throw Error(term.span, fmt::format("'{}' is neither a colour nor a colour variable{}",
                                       term.text, did_you_mean(term.text, variables_.names())));
  }
  if (!found) throw Error(term.span, "expected a colour");
  if (wanted) require_class(*found, *wanted, term.span);
  return *found;
}

ColourSet Palette::colour_set(const Expression& term, ClassId wanted) const {
  const auto whole = [&](ClassId id) { return ColourSet{.colour_class = id, .count = size(id)}; };
  if (term.kind == Expression::Kind::call && term.text == net_call::all) {
    return whole(term.operands.empty() ? wanted : simple_class(name_in(term.operands[0])));
  }
  if (term.is_name() && !variables_.find(term.text) && !named_colour(term.text, wanted)) {
    if (const auto subclass = subclass_names_.find(term.text)) return subclasses_[*subclass];
    if (domain_names_.find(term.text)) return whole(simple_class(name_in(term)));
  }
  return colour(term, wanted);
}

std::vector<ColourShare> Palette::colours(const Expression& term, ClassId wanted) const {
  std::vector<ColourShare> shares;
  if (term.op == Op::add || (term.op == Op::negate && term.operands.size() == 1)) {
    for (const Expression& operand : term.operands) {
      for (const ColourShare& share : colours(operand, wanted)) {
        shares.push_back({share.set, term.op == Op::add ? share.count : -share.count});
      }
    }
  } else if (term.kind == Expression::Kind::call && term.text == net_call::subclass_of) {
    require_operands(term, 1);
    const ColourSet member = colour(term.operands[0], wanted);
    for (const ColourSet& run : details_[wanted].runs) {
      shares.push_back({run, conditional(is_member(member, run), Expr::real(1), Expr::real(0))});
    }
  } else {
    shares.push_back({colour_set(term, wanted)});
    require_class(shares[0].set, wanted, term.span);
  }
  return shares;
}

Expr Palette::position(const ColourSet& colour) const {
  if (!colour.variable) return Expr::real(colour.first);
  Expr start = Expr::leaf(Op::argument, Type::real, *colour.variable);
  if (colour.first == 0) return start;
  return Expr::make(Op::mod,
                    {start + Expr::real(colour.first), Expr::real(size(colour.colour_class))});
}

Expr Palette::is_member(const ColourSet& colour, const ColourSet& set) const {
  const Expr at = position(colour);
  if (set.count == 1) return equal(at, position(set));
  return less_equal(Expr::real(set.first), at) & less(at, Expr::real(set.first + set.count));
}

}  // namespace cosmos::gspn
