// A colour is its position in its class, so the shared resolver does the arithmetic and the logic.
#include "gspn/net_scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gspn/constant_table.hpp"

namespace cosmos::gspn {

using parsers::Expression;
namespace net_call = parsers::net_call;

NetScope::NetScope(const parsers::SymmetricNetSyntax& net, const parsers::Scope& constants,
                   const Palette& palette, const Limits& limits)
    : constants_(constants), palette_(palette), totals_(net.places.size()) {
  const std::int64_t most = most_unfolded(limits);
  std::int64_t count = 0;
  for (const parsers::ColouredPlaceSyntax& place : net.places) {
    places_.declare(place.name);
    Domain domain = place.domain ? palette.domain(*place.domain) : Domain();
    std::int64_t size = 1;
    for (const ClassId id : domain) {
      size *= palette.size(id);
      if (count + size > most) refuse_unfolding(place.name.span, most, "places");
    }
    blocks_.push_back(
        {std::move(domain), static_cast<VariableId>(count), static_cast<std::uint32_t>(size)});
    count += size;
  }
  for (const parsers::NamedMultisetSyntax& multiset : net.multisets) {
    multisets_.declare(multiset.name);
  }
}

void NetScope::colours_of(const PlaceBlock& block, std::uint32_t offset,
                          std::span<std::int32_t> positions) const {
  for (std::size_t i = block.domain.size(); i-- > 0;) {
    const auto size = static_cast<std::uint32_t>(palette_.size(block.domain[i]));
    positions[i] = static_cast<std::int32_t>(offset % size);
    offset /= size;
  }
}

/// Where two colours are compared, checks their classes and compares their positions.
Expression NetScope::with_positions(Expression written) const {
  if (is_comparison(written.op) && written.operands.size() == 2) {
    const auto colour_in = [&](const Expression& side) {
      const bool is_number =
          side.is_name() && !palette_.variables().find(side.text) && find(side).has_value();
      return is_number ? std::nullopt : palette_.find_colour(side);
    };
    std::optional<ColourSet> colour = colour_in(written.operands[0]);
    if (!colour) colour = colour_in(written.operands[1]);
    if (colour) {
      for (Expression& side : written.operands) {
        const Span span = side.span;
        side = Expression::call(
            net_call::position_of,
            parsers::moved(std::move(side), Expression::number(colour->colour_class)), span);
      }
      return written;
    }
  }
  for (Expression& operand : written.operands) operand = with_positions(std::move(operand));
  return written;
}

Expr NetScope::number(const Expression& written) const {
  if (palette_.classes().empty()) return resolve_number(written, *this);
  return resolve_number(with_positions(written), *this);
}

Expr NetScope::condition(const Expression& written) const {
  if (palette_.classes().empty()) return resolve_condition(written, *this);
  return resolve_condition(with_positions(written), *this);
}

Expr NetScope::total(std::size_t place) const {
  if (!totals_[place]) {
    std::vector<Expr> counts;
    counts.reserve(blocks_[place].size);
    for (std::uint32_t i = 0; i < blocks_[place].size; ++i) {
      counts.push_back(tokens_in(blocks_[place].first + i));
    }
    totals_[place] = Expr::make(Op::add, std::move(counts));
  }
  return *totals_[place];
}

Expr NetScope::selection(const Expression& use, const PlaceBlock& block) const {
  require_operands(use, block.domain.size());
  VariableId offset = 0;
  for (std::size_t i = 0; i < block.domain.size(); ++i) {
    const ColourSet colour = palette_.colour(use.operands[i], block.domain[i]);
    if (colour.variable) {
      throw Error(use.operands[i].span, "in a net, 'selectColor' takes no colour variable");
    }
    offset = offset * palette_.size(block.domain[i]) + colour.first;
  }
  return tokens_in(block.first + offset);
}

std::optional<Expr> NetScope::find_call(const Expression& call) const {
  const std::vector<Expression>& operands = call.operands;
  if (call.text == net_call::position_of) {
    std::optional<ClassId> wanted;
    if (operands.size() == 2) wanted = static_cast<ClassId>(operands[1].value);
    return palette_.position(palette_.colour(operands[0], wanted));
  }
  if (call.text == net_call::member) {
    const ColourSet colour = palette_.colour(operands[0]);
    std::vector<Expr> copies;
    for (const ColourShare& share : palette_.colours(operands[1], colour.colour_class)) {
      copies.push_back(
          conditional(palette_.is_member(colour, share.set), share.count, Expr::real(0)));
    }
    return less(Expr::real(0), Expr::make(Op::add, std::move(copies)));
  }
  if (call.text == net_call::cardinality) {
    if (!operands[0].is_name()) throw Error(call.span, "'Card' is supported for a place alone");
    return total(places_.number_of({operands[0].text, operands[0].span}));
  }
  if (auto result = find_integer_division(call, *this)) return result;
  if (call.text.starts_with('<') || call.text == net_call::successor) {
    throw Error(call.span, "expected a number or a condition, but this denotes colours");
  }
  return std::nullopt;
}

std::optional<Expr> NetScope::find(const Expression& use) const {
  if (use.kind == Expression::Kind::call) return find_call(use);
  if (auto constant = constants_.find(use)) return constant;
  if (const auto place = places_.find(use.text)) {
    return use.is_name() ? total(*place) : selection(use, blocks_[*place]);
  }
  if (palette_.variables().find(use.text) || multisets_.find(use.text)) {
    throw Error(use.span, fmt::format("expected a number, but '{}' denotes colours", use.text));
  }
  return std::nullopt;
}

std::vector<std::string> NetScope::names() const {
  std::vector<std::string> all = constants_.names();
  for (const parsers::Numbering* more : {&places_, &palette_.variables()}) {
    for (std::string& name : more->names()) all.push_back(std::move(name));
  }
  return all;
}

}  // namespace cosmos::gspn
