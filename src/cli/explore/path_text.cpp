#include "cli/explore/path_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "report/numbers.hpp"
#include "report/text.hpp"
#include "sim/endings.hpp"

namespace cosmos::cli {
namespace {

using Kind = sim::TracePoint::Kind;
using report::on_one_line;

std::string joined(std::vector<std::string> parts, std::size_t most) {
  std::erase(parts, "");
  if (parts.size() > most) {
    const std::size_t rest = parts.size() - most;
    parts.resize(most);
    parts.push_back(fmt::format("and {} more", report::with_commas(rest)));
  }
  return on_one_line(fmt::to_string(fmt::join(parts, ", ")));
}

constexpr std::size_t most_changes = 8;

/// An unlabelled command goes by its line.
std::string name_or_line(const std::string& name, const Span& span) {
  if (!name.empty()) return on_one_line(name);
  if (!span.source) return "[]";
  const std::string position = position_of(span).substr(span.source->name.size() + 1);
  return "[] line " + position.substr(0, position.find(':'));
}

}  // namespace

std::string PathText::setting(VariableId variable, std::int64_t value) const {
  const Variable& declared = model_.variables[variable];
  const bool fits = value >= declared.low && value <= declared.high;
  const std::string text =
      fits ? value_text(declared, static_cast<std::int32_t>(value)) : std::to_string(value);
  return text.empty() ? "" : declared.name + '=' + text;
}

report::Row PathText::step_row(sim::Position position, const sim::TracePoint& point,
                               const sim::View& before) const {
  std::vector<std::string> changes;
  for (VariableId id = 0; id < point.state.size(); ++id) {
    if (point.state[id] != before.state[id]) changes.push_back(setting(id, point.state[id]));
  }
  std::string text = joined(std::move(changes), most_changes);
  if (automaton_ != nullptr && point.location != before.location) {
    text +=
        (text.empty() ? "to " : "; to ") + on_one_line(automaton_->locations[point.location].name);
  }
  const std::string what = point.kind == Kind::after_event
                               ? name_or_line(model_.events[point.event].name, {})
                               : "(automaton)";
  report::Row row{"", std::to_string(position.steps), fmt::format("{:.9g}", point.time), what};
  if (!text.empty()) row.push_back(text);
  return row;
}

void PathText::write_state(const sim::View& view, bool in_full, report::Sink& out) const {
  constexpr std::size_t most_usually = 40;
  const bool hides_zeros = !in_full && view.state.size() > most_usually;
  const std::size_t most = in_full ? std::numeric_limits<std::size_t>::max() : most_usually;
  std::vector<std::string> parts;
  for (VariableId id = 0; id < view.state.size(); ++id) {
    if (!hides_zeros || view.state[id] != 0) parts.push_back(setting(id, view.state[id]));
  }
  out.print("Step {}, time {:.9g}: {}{}\n", view.position.steps, view.time, joined(parts, most),
            hides_zeros ? (parts.empty() ? "all 0" : "; all else 0") : "");
  if (automaton_ == nullptr) return;
  parts = {automaton_->locations[view.location].name};
  for (std::size_t i = 0; i < view.variables.size(); ++i) {
    parts.push_back(fmt::format("{}={:.9g}", automaton_->variables[i].name, view.variables[i]));
  }
  out.print("Automaton: {}\n", joined(parts, most));
}

std::string PathText::offer_name(const sim::Offer& offer) const {
  const sim::Choice& choice = *offer.choice;
  const Event& event = model_.events[choice.event];
  return name_or_line(event.name,
                      choice.certain.empty() ? event.span : choice.certain[0].command->span);
}

std::string PathText::timing_text(const sim::View& view, const sim::Offer& offer) const {
  const sim::Timing timing = offer.choice->timing;
  std::string text = timing == sim::Timing::immediate ? "immediate"
                     : timing == sim::Timing::clocked
                         ? fmt::format("due at {:.9g}", offer.order.date)
                     : model_.discrete_time ? ""
                                            : fmt::format("rate {:.6g}", offer.weight);
  if (offer.rival) {
    return fmt::format("{}, after {}", text, offer_name(view.offers[*offer.rival]));
  }
  if (text.empty()) return fmt::format("probability {:.6g}", offer.chance);
  if (timing == sim::Timing::pooled || offer.chance == 1) return text;
  return fmt::format("{}, probability {:.6g}", text, offer.chance);
}

std::string PathText::effect_text(const sim::View& view, const sim::Offer& offer) const {
  std::vector<std::string> changes;
  try {
    for (const auto& [id, value] : walk_.effect(view, offer)) changes.push_back(setting(id, value));
  } catch (const Error&) {
    return "an error";
  }
  if (offer.order.options.size() < offer.choice->draws.size()) {
    changes.emplace_back("one of many outcomes, at random");
  }
  if (changes.empty()) return "no change";
  const std::string text = joined(std::move(changes), most_changes);
  return text.empty() ? "only clears what is pending" : text;
}

void PathText::write_offers(const sim::View& view, std::size_t most, report::Sink& out) const {
  std::vector<report::Row> rows;
  for (std::size_t i = 0; i < std::min(most, view.offers.size()); ++i) {
    const sim::Offer& offer = view.offers[i];
    rows.push_back({"", fmt::format("{})", i + 1), offer_name(offer), timing_text(view, offer),
                    "-> " + effect_text(view, offer)});
  }
  report::write_table(rows, out);
  if (rows.size() == view.offers.size()) return;
  out.print("  and {} more; 'show all' lists them\n",
            report::with_commas(view.offers.size() - rows.size()));
}

std::string PathText::ending_text(const sim::View& view) const {
  if (automaton_ == nullptr) {
    const bool is_stuck = std::ranges::count(view.endings, Ending::deadlock) > 0;
    return is_stuck ? "The path ends: nothing can change any more."
                    : "The path ends: the properties need no more of it.";
  }
  const std::int32_t ending = view.endings.front();
  if (ending == Ending::accepted) return "The path is accepted.";
  const std::string& location = automaton_->locations[view.location].name;
  return on_one_line("The path is rejected: " +
                     report::cause_of(sim::rejection_of(model_, location, ending)) + '.');
}

void PathText::write_csv_heading(report::Sink& out) const {
  out.write("step,time,event");
  for (const Variable& variable : model_.variables)
    out.print(",{}", report::csv_text(variable.name));
  if (automaton_ != nullptr) {
    out.write(",location");
    for (const MonitorVariable& variable : automaton_->variables) {
      out.print(",{}", report::csv_text(variable.name));
    }
  }
  out.write("\n");
}

void PathText::write_csv_line(sim::Position position, const sim::TracePoint& point,
                              report::Sink& out) const {
  const bool fires = point.kind == Kind::after_event;
  out.print("{},{},{}", position.steps, report::in_full(point.time),
            fires ? report::csv_text(name_or_line(model_.events[point.event].name, {})) : "");
  for (VariableId id = 0; id < point.state.size(); ++id) {
    const Variable& variable = model_.variables[id];
    if (variable.value_names.empty()) {
      out.print(",{}", point.state[id]);
    } else {
      out.print(",{}", report::csv_text(value_text(variable, point.state[id])));
    }
  }
  if (automaton_ != nullptr) {
    out.print(",{}", report::csv_text(automaton_->locations[point.location].name));
    for (const double value : point.variables) out.print(",{}", report::in_full(value));
  }
  out.write("\n");
}

}  // namespace cosmos::cli
