#include "gspn/multisets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "parsers/nesting.hpp"

namespace cosmos::gspn {

using parsers::Expression;
namespace net_call = parsers::net_call;

namespace {

bool is_tuple(const Expression& written) {
  return written.kind == Expression::Kind::call && written.text == net_call::tuple;
}

/// Tells GrML's tokens of no colour from a plain number.
bool ends_in_tuple(const Expression& written) {
  return is_tuple(written) || (!written.operands.empty() && ends_in_tuple(written.operands.back()));
}

}  // namespace

double tuple_count(const Multiset& multiset) {
  double count = 0;
  for (const MultisetTerm& term : multiset) {
    double tuples = 1;
    for (const ColourSet& set : term.sets) tuples *= set.count;
    count += tuples;
  }
  return count;
}

MultisetReader::MultisetReader(const parsers::SymmetricNetSyntax& net, const NetScope& scope,
                               const Palette& palette, const Limits& limits)
    : net_(net), scope_(scope), palette_(palette), limits_(limits), named_(net.multisets.size()) {}

void MultisetReader::reach_depth(std::int64_t depth, const Span& span) {
  deepest_ = std::max(deepest_, depth);
  parsers::require_written_out_depth(depth, limits_, span);
}

void MultisetReader::count_terms(double terms, const Domain& domain, const Span& span) {
  // One term is no more than the file holds.
  if (terms > 1) sets_ += terms * static_cast<double>(std::max<std::size_t>(domain.size(), 1));
  const std::int64_t most = most_unfolded(limits_);
  if (sets_ > static_cast<double>(most)) refuse_unfolding(span, most, "colours in multisets");
}

Multiset MultisetReader::read(const Expression& written, const Domain& domain) {
  reach_depth(++depth_, written.span);
  Multiset terms = terms_of(written, domain);
  --depth_;
  return terms;
}

Multiset MultisetReader::terms_of(const Expression& written, const Domain& domain) {
  if (domain.empty() && !ends_in_tuple(written)) return {{scope_.number(written)}};
  if (is_tuple(written)) return tuple(written, domain);
  if (written.kind == Expression::Kind::number && written.value == 0) return {};
  if (written.op == Op::negate || written.op == Op::multiply) return multiple(written, domain);
  if (written.op == Op::add) {
    Multiset terms;
    for (const Expression& operand : written.operands) {
      std::ranges::move(read(operand, domain), std::back_inserter(terms));
    }
    return terms;
  }
  if (!written.is_name()) {
    throw Error(written.span, "the place is coloured, so this must say which colours are meant");
  }
  const auto place = scope_.places().find(written.text);
  const auto id = place ? *place : scope_.multisets().number_of({written.text, written.span});
  if (domain != (place ? scope_.block(id).domain : palette_.domain(net_.multisets[id].domain))) {
    throw Error(written.span,
                fmt::format("'{}' has other colour classes than are needed", written.text));
  }
  return place ? contents(id, written.span) : named(id, written, domain);
}

Multiset MultisetReader::tuple(const Expression& written, const Domain& domain) {
  if (written.operands.size() != domain.size()) {
    throw Error(written.span, fmt::format("this token has {} colour{}, but its place needs {}",
                                          written.operands.size(),
                                          written.operands.size() == 1 ? "" : "s", domain.size()));
  }
  std::vector<std::vector<ColourShare>> elements;
  double count = 1;
  for (std::size_t i = 0; i < domain.size(); ++i) {
    elements.push_back(palette_.colours(written.operands[i], domain[i]));
    count *= static_cast<double>(elements.back().size());
  }
  count_terms(count, domain, written.span);

  Multiset terms{{Expr::real(1)}};
  for (const std::vector<ColourShare>& shares : elements) {
    Multiset longer;
    for (const MultisetTerm& term : terms) {
      for (const ColourShare& share : shares) {
        longer.emplace_back(term.count * share.count, term.sets).sets.push_back(share.set);
      }
    }
    terms = std::move(longer);
  }
  return terms;
}

Multiset MultisetReader::multiple(const Expression& written, const Domain& domain) {
  std::vector<Expr> factors{Expr::real(written.op == Op::negate ? -1 : 1)};
  for (std::size_t i = 0; i + 1 < written.operands.size(); ++i) {
    factors.push_back(scope_.number(written.operands[i]));
  }
  const Expr factor = Expr::make(Op::multiply, std::move(factors));
  Multiset terms = read(written.operands.back(), domain);
  count_terms(static_cast<double>(terms.size()), domain, written.span);
  for (MultisetTerm& term : terms) term.count = factor * term.count;
  return terms;
}

Multiset MultisetReader::contents(std::uint32_t place, const Span& use) {
  const PlaceBlock& block = scope_.block(place);
  count_terms(block.size, block.domain, use);
  Multiset& terms = contents_[place];
  std::vector<std::int32_t> positions(block.domain.size());
  for (auto offset = static_cast<std::uint32_t>(terms.size()); offset < block.size; ++offset) {
    scope_.colours_of(block, offset, positions);
    MultisetTerm& term = terms.emplace_back(tokens_in(block.first + offset));
    for (std::size_t i = 0; i < positions.size(); ++i) {
      term.sets.push_back({.colour_class = block.domain[i], .first = positions[i]});
    }
  }
  return terms;
}

Multiset MultisetReader::named(std::uint32_t id, const Expression& use, const Domain& domain) {
  Named& known = named_[id];
  if (!known.terms) {
    if (std::exchange(known.is_begun, true)) {
      throw Error(use.span, fmt::format("'{}' is defined in terms of itself", use.text));
    }
    const std::int64_t outer = std::exchange(deepest_, depth_);
    known.terms = read(net_.multisets[id].value, domain);
    known.height = std::exchange(deepest_, outer) - depth_;
  }
  reach_depth(depth_ + known.height, use.span);
  count_terms(static_cast<double>(known.terms->size()), domain, use.span);
  return *known.terms;
}

}  // namespace cosmos::gspn
