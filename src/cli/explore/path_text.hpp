// The steps and the states of a walk, as people read them and as CSV.
#pragma once

#include "api/explore/stepper.hpp"
#include "report/table.hpp"

namespace cosmos::cli {

class PathText {
 public:
  /// Refers to the stepper.
  explicit PathText(api::Stepper& stepper)
      : model_(stepper.model()), automaton_(stepper.automaton()), walk_(stepper.walk()) {}

  /// Its number, its time, what happened, and what changed from `before`.
  [[nodiscard]] report::Row step_row(sim::Position position, const sim::TracePoint& point,
                                     const sim::View& before) const;
  /// The time, the state and the automaton. In a large model, unless `in_full`, only the first
  /// variables that are not 0.
  void write_state(const sim::View& view, bool in_full, report::Sink& out) const;
  /// Numbered from 1.
  void write_offers(const sim::View& view, std::size_t most, report::Sink& out) const;
  /// Why no step follows. Requires an ending.
  [[nodiscard]] std::string ending_text(const sim::View& view) const;
  [[nodiscard]] std::string offer_name(const sim::Offer& offer) const;

  void write_csv_heading(report::Sink& out) const;
  void write_csv_line(sim::Position position, const sim::TracePoint& point,
                      report::Sink& out) const;

 private:
  [[nodiscard]] std::string setting(VariableId variable, std::int64_t value) const;
  [[nodiscard]] std::string timing_text(const sim::View& view, const sim::Offer& offer) const;
  [[nodiscard]] std::string effect_text(const sim::View& view, const sim::Offer& offer) const;

  const Model& model_;
  const Monitor* automaton_;
  const sim::Walk& walk_;
};

}  // namespace cosmos::cli
