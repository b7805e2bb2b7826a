// What names mean in an automaton and in the formulas about it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "lha/automaton.hpp"
#include "parsers/resolve.hpp"

namespace cosmos::lha {

/// The model's variables, definitions, labels and colours, indexed by name.
class ModelNames {
 public:
  explicit ModelNames(const Model& model);

  [[nodiscard]] const Model& model() const { return model_; }
  /// A variable, a definition, or a label, which comes first if the name is quoted.
  [[nodiscard]] std::optional<Expr> value(const std::string& name, bool quoted = false) const;
  /// The position of a colour in its class. Throws Error if classes disagree on it.
  [[nodiscard]] std::optional<Expr> colour(const parsers::Expression& name) const;
  /// `p[u, c]`, in which an index that is no colour of its class is resolved in `scope`.
  [[nodiscard]] std::optional<Expr> colour_count(const parsers::Expression& subscript,
                                                 const parsers::Scope& scope) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Colour {
    std::uint32_t colour_class;
    std::int32_t position;
  };
  [[nodiscard]] std::optional<std::int32_t> find_in(std::uint32_t colour_class,
                                                    const std::string& name) const;
  [[nodiscard]] Expr position_in(std::uint32_t colour_class, const parsers::Expression& index,
                                 const parsers::Scope& scope) const;

  const Model& model_;
  std::unordered_map<std::string_view, VariableId> variables_;
  std::unordered_map<std::string_view, const Family*> families_;
  std::unordered_multimap<std::string, Colour> colours_;
};

/// Sees the automaton as it is at each look-up, so it may be made before the automaton is whole.
class AutomatonScope : public parsers::Scope {
 public:
  enum class Sees : std::uint8_t { constants_and_state, variables_too };
  /// The value of a net's colour variable, where a firing is in view.
  using Bindings = std::function<std::optional<Expr>(const parsers::Expression&)>;

  AutomatonScope(const ModelNames& model, const Automaton& automaton, Sees sees,
                 Bindings bindings = {});

  [[nodiscard]] std::optional<Expr> find(const parsers::Expression& use) const override;
  [[nodiscard]] std::vector<std::string> names() const override;

 private:
  [[nodiscard]] std::optional<Expr> find_name(const parsers::Expression& use) const;
  [[nodiscard]] std::optional<Expr> find_cell(const parsers::Expression& use) const;

  const ModelNames& model_;
  const Automaton& automaton_;
  Sees sees_;
  Bindings bindings_;
};

}  // namespace cosmos::lha
