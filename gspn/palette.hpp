// The colour classes and variables of a symmetric net, and the terms that denote colours.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "parsers/numbering.hpp"
#include "parsers/resolve.hpp"
#include "parsers/symmetric_syntax.hpp"

namespace cosmos::gspn {

using ClassId = std::uint32_t;
/// The classes of a place's tokens; none for plain tokens.
using Domain = std::vector<ClassId>;

/// `count` colours from the position `first` on, or else the colour `first` steps after a variable.
struct ColourSet {
  ClassId colour_class = 0;
  std::optional<std::uint32_t> variable;
  std::int32_t first = 0;
  std::int32_t count = 1;
};

/// `count` copies of each colour of the set.
struct ColourShare {
  ColourSet set;
  Expr count = Expr::real(1);
};

/// In the expressions that it makes, `argument` i is the position of the colour of variable i.
class Palette {
 public:
  /// The net and its constants must outlive the palette.
  Palette(const parsers::SymmetricNetSyntax& net, const parsers::Scope& constants,
          const Limits& limits);

  [[nodiscard]] const std::vector<ColourClass>& classes() const { return classes_; }
  [[nodiscard]] std::int32_t size(ClassId id) const {
    return static_cast<std::int32_t>(classes_[id].colours.size());
  }
  [[nodiscard]] const Domain& domain(const parsers::Name& name) const;
  [[nodiscard]] const parsers::Numbering& variables() const { return variables_; }
  [[nodiscard]] ClassId class_of_variable(std::size_t i) const { return variable_classes_[i]; }

  /// The one colour that a term denotes, if it does. A bare name is sought in `likely` first.
  [[nodiscard]] std::optional<ColourSet> find_colour(const parsers::Expression& term,
                                                     std::optional<ClassId> likely = {}) const;
  /// Throws Error unless the term is one colour, and of the class `wanted` if that is given.
  [[nodiscard]] ColourSet colour(const parsers::Expression& term,
                                 std::optional<ClassId> wanted = {}) const;
  /// An element of a tuple.
  [[nodiscard]] std::vector<ColourShare> colours(const parsers::Expression& term,
                                                 ClassId wanted) const;

  /// Of a set of one colour.
  [[nodiscard]] Expr position(const ColourSet& colour) const;
  [[nodiscard]] Expr is_member(const ColourSet& colour, const ColourSet& set) const;

 private:
  struct ClassDetails {
    bool circular = false;
    /// Empty if the class is one interval, whose names tell their positions.
    std::unordered_map<std::string_view, std::int32_t> positions;
    std::string_view prefix;
    std::int32_t lowest_number = 0;
    std::vector<ColourSet> runs;
  };

  void add_class(const parsers::DomainSyntax& written, const Limits& limits);
  [[nodiscard]] ClassId simple_class(const parsers::Name& name) const;
  [[nodiscard]] std::optional<ColourSet> named_colour(std::string_view name, ClassId id) const;
  [[nodiscard]] ColourSet constant_colour(const parsers::Expression& call) const;
  [[nodiscard]] ColourSet neighbour(const parsers::Expression& call) const;
  [[nodiscard]] ColourSet colour_set(const parsers::Expression& term, ClassId wanted) const;
  void require_class(const ColourSet& set, ClassId wanted, const Span& span) const;

  const parsers::Scope& constants_;
  std::vector<ColourClass> classes_;
  std::vector<ClassDetails> details_;
  std::int64_t colour_count_ = 0;  ///< Of all the intervals.
  parsers::Numbering domain_names_{"colour class"};
  std::vector<Domain> domains_;
  parsers::Numbering subclass_names_{"subclass"};
  std::vector<ColourSet> subclasses_;
  parsers::Numbering variables_{"colour variable"};
  std::vector<ClassId> variable_classes_;
};

/// The limit, as far as 32 bits can count.
std::int64_t most_unfolded(const Limits& limits);
/// The Error for a net that unfolds to more than `most` `things`.
[[noreturn]] void refuse_unfolding(const Span& span, std::int64_t most, const char* things);

}  // namespace cosmos::gspn
