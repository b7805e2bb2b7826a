// What the expressions of a symmetric net mean, for any binding of its variables.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gspn/net.hpp"
#include "gspn/palette.hpp"

namespace cosmos::gspn {

/// The `size` plain places from `first` on, in the lexicographic order of their colours.
struct PlaceBlock {
  Domain domain;
  VariableId first = 0;
  std::uint32_t size = 1;
};

class NetScope : public parsers::Scope {
 public:
  /// All arguments must outlive the scope. Throws Error if there are too many places.
  NetScope(const parsers::SymmetricNetSyntax& net, const parsers::Scope& constants,
           const Palette& palette, const Limits& limits);

  [[nodiscard]] const parsers::Numbering& places() const { return places_; }
  [[nodiscard]] const parsers::Numbering& multisets() const { return multisets_; }
  [[nodiscard]] const PlaceBlock& block(std::size_t place) const { return blocks_[place]; }
  /// The position in its class of each colour of the member `offset` of a block.
  void colours_of(const PlaceBlock& block, std::uint32_t offset,
                  std::span<std::int32_t> positions) const;

  // Over the plain places and the palette's arguments.
  [[nodiscard]] Expr number(const parsers::Expression& written) const;
  [[nodiscard]] Expr condition(const parsers::Expression& written) const;

  [[nodiscard]] std::optional<Expr> find(const parsers::Expression& use) const override;
  [[nodiscard]] std::vector<std::string> names() const override;

 private:
  [[nodiscard]] parsers::Expression with_positions(parsers::Expression written) const;
  [[nodiscard]] std::optional<Expr> find_call(const parsers::Expression& call) const;
  [[nodiscard]] Expr total(std::size_t place) const;
  [[nodiscard]] Expr selection(const parsers::Expression& use, const PlaceBlock& block) const;

  const parsers::Scope& constants_;
  const Palette& palette_;

  parsers::Numbering places_{"place"};
  parsers::Numbering multisets_{"multiset"};
  std::vector<PlaceBlock> blocks_;
  mutable std::vector<std::optional<Expr>> totals_;
};

}  // namespace cosmos::gspn
