// Which engines take a model and its properties, as far as can be told without running them.
#pragma once

#include "api/properties/property_group.hpp"
#include "report/description.hpp"

namespace cosmos::api {

class EngineFit {
 public:
  /// Refers to the model. `ranges` are those of its variables, unless it is an explicit chain.
  EngineFit(const Model& model, bool is_chain, const std::vector<Range>& ranges);

  /// Adds an error for each property that no engine takes.
  void try_on(const PropertyGroup& group, const std::vector<Plan>& plans,
              std::vector<std::string>& errors);

  [[nodiscard]] std::vector<report::Description::Engine> verdicts() const;

 private:
  using Engine = report::Description::Engine;

  void judge_simulation();
  void judge_exact(const std::vector<Range>& ranges);

  const Model& model_;
  bool is_chain_;
  Engine simulation_{"simulate"};
  Engine splitting_{"rare"};
  Engine exact_{"exact"};
};

}  // namespace cosmos::api
