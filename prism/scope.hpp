// Gives PRISM expressions their meaning: resolves names, checks types and folds constants.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/loading.hpp"
#include "core/model.hpp"
#include "parsers/prism_syntax.hpp"

namespace cosmos::prism {

namespace syntax = parsers::prism;

/// The names of one file. Constants and formulas may be used before their declaration, so each is
/// worked out on first use. The trees that are declared must outlive the scope.
class Scope {
 public:
  /// Gives the meaning of quoted names and of the operators of properties.
  using Extension = std::function<Expr(const syntax::Node&)>;

  explicit Scope(Loading& loading, Extension extension = {});

  /// Each throws Error if the name is taken.
  void declare(const syntax::Name& name, const Expr& value);
  void declare_all(const syntax::File& file);
  [[nodiscard]] bool declares(const std::string& name) const { return symbols_.contains(name); }
  /// Throws Error, naming them all, if constants have no value.
  void require_values(const std::vector<syntax::Constant>& constants) const;

  /// From now on names are read as in a renamed module, inside formulas too.
  void rename(std::unordered_map<std::string, std::string> renaming);
  [[nodiscard]] const std::string& renamed(const std::string& name) const;

  Expr value_of(const syntax::Name& name);
  Expr any(const syntax::Node& node);
  /// An integer is accepted for a real, and converted.
  Expr typed(const syntax::Node& node, Type type);
  Expr number(const syntax::Node& node);
  /// Folded to a constant; `what` begins the message if it is none.
  Expr constant(const syntax::Node& node, Type type, const std::string& what);

  /// A value that is worked out once, from a tree that may refer to other such values.
  struct Lazy {
    std::optional<Expr> value;
    std::int64_t depth = 0;
    bool in_progress = false;
  };
  Expr force(Lazy& lazy, const syntax::Name& use, const std::function<Expr()>& compute);

 private:
  struct Symbol {
    Span span;
    const syntax::Constant* constant = nullptr;
    const syntax::Node* formula = nullptr;
    Lazy plain;
  };

  Symbol& add(const syntax::Name& name);
  void reach_depth(std::int64_t depth, const Span& span);
  Expr meaning(const syntax::Node& node);
  Expr operation(const syntax::Node& node);
  Expr call(const syntax::Node& node);
  std::vector<Expr> all_typed(const syntax::Node& node, Type type);
  std::vector<Expr> all_numbers(const syntax::Node& node);
  /// Two Booleans or two numbers.
  std::vector<Expr> alike(const syntax::Node& first, const syntax::Node& second);

  Loading& loading_;
  Extension extension_;
  std::unordered_map<std::string, Symbol> symbols_;
  std::unordered_map<std::string, std::string> renaming_;
  std::unordered_map<std::string, Lazy> renamed_formulas_;
  std::int64_t depth_ = 0;    ///< Of the node in hand, with formulas written out.
  std::int64_t deepest_ = 0;  ///< Since the innermost lazy value was begun.
};

}  // namespace cosmos::prism
