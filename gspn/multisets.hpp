// The multisets of a symmetric net, as sums of products of colour sets.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "gspn/net_scope.hpp"

namespace cosmos::gspn {

/// `count` copies of each tuple in the product of the sets. The count may be negative.
struct MultisetTerm {
  Expr count;
  std::vector<ColourSet> sets;
};
using Multiset = std::vector<MultisetTerm>;

/// The tuples of all its terms: at most so many arcs.
double tuple_count(const Multiset& multiset);

/// A named multiset is read once. The limits apply to all that is read, with its names written out.
class MultisetReader {
 public:
  /// All arguments must outlive the reader.
  MultisetReader(const parsers::SymmetricNetSyntax& net, const NetScope& scope,
                 const Palette& palette, const Limits& limits);

  Multiset read(const parsers::Expression& written, const Domain& domain);

 private:
  struct Named {
    std::optional<Multiset> terms;
    std::int64_t height = 0;
    bool is_begun = false;
  };

  Multiset terms_of(const parsers::Expression& written, const Domain& domain);
  Multiset tuple(const parsers::Expression& written, const Domain& domain);
  Multiset multiple(const parsers::Expression& written, const Domain& domain);
  Multiset contents(std::uint32_t place, const Span& use);
  Multiset named(std::uint32_t id, const parsers::Expression& use, const Domain& domain);
  void reach_depth(std::int64_t depth, const Span& span);
  /// Before the terms are made.
  void count_terms(double terms, const Domain& domain, const Span& span);

  const parsers::SymmetricNetSyntax& net_;
  const NetScope& scope_;
  const Palette& palette_;
  const Limits& limits_;
  std::vector<Named> named_;
  std::unordered_map<std::uint32_t, Multiset> contents_;  ///< By place.
  std::int64_t depth_ = -1;
  std::int64_t deepest_ = 0;  ///< Since the innermost named multiset was begun.
  double sets_ = 0;
};

}  // namespace cosmos::gspn
