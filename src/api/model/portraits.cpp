#include "api/model/portraits.hpp"

#include <fmt/core.h>

#include <map>

#include "lha/dot.hpp"
#include "report/numbers.hpp"

namespace cosmos::api {
namespace {

using report::counted;
using report::Table;
using report::with_commas;

/// The headings and the first rows of `count`.
Table first_rows(report::Row headings, std::size_t count,
                 const std::function<report::Row(std::size_t)>& row_at) {
  constexpr std::size_t most = 20;
  Table table{.rows = {std::move(headings)}, .left_out = count - std::min(count, most)};
  for (std::size_t i = 0; i < std::min(count, most); ++i) table.rows.push_back(row_at(i));
  return table;
}

Table counts_table(report::Row headings, const std::map<std::string, std::size_t>& counts) {
  return first_rows(std::move(headings), counts.size(), [&](std::size_t i) -> report::Row {
    const auto& [name, count] = *std::next(counts.begin(), static_cast<std::ptrdiff_t>(i));
    return {name, with_commas(count)};
  });
}

Table families_table(const char* heading, const std::vector<Family>& families) {
  return first_rows({heading, "Unfolds to"}, families.size(), [&](std::size_t i) -> report::Row {
    return {families[i].name, with_commas(families[i].members.size())};
  });
}

void drop_empty_tables(report::Portrait& portrait) {
  std::erase_if(portrait.tables, [](const Table& table) { return table.rows.size() == 1; });
}

}  // namespace

report::Portrait portrait_of_net(const Model& model) {
  std::map<std::string, std::size_t> laws;
  for (const Event& event : model.events) ++laws[std::string(name_of(event.delay.law))];
  std::vector<const Variable*> marked;
  std::uint64_t tokens = 0;
  for (const Variable& place : model.variables) {
    if (place.initial > 0) marked.push_back(&place);
    tokens += static_cast<std::uint64_t>(place.initial);
  }
  report::Portrait portrait{
      .title = "Net",
      .size =
          fmt::format("{} and {}, with {} at the start", counted(model.variables.size(), "place"),
                      counted(model.events.size(), "transition"), counted(tokens, "token")),
      .too_large = model.variables.size() + model.events.size() > report::most_drawn_nodes,
      .tables = {counts_table({"Law", "Transitions"}, laws),
                 first_rows({"Marked place", "Tokens"}, marked.size(),
                            [&](std::size_t i) -> report::Row {
                              return {marked[i]->name, std::to_string(marked[i]->initial)};
                            }),
                 families_table("Coloured place", model.place_families),
                 families_table("Coloured transition", model.event_families)}};
  drop_empty_tables(portrait);
  return portrait;
}

report::Portrait portrait_of_model(const Model& model) {
  std::vector<bool> is_drawn(model.variables.size());
  for (const InitialChoice& choice : model.initial_choices) {
    for (const VariableId id : choice.variables) is_drawn[id] = true;
  }
  const auto variable_row = [&](std::size_t id) -> report::Row {
    const Variable& variable = model.variables[id];
    return {variable.name,
            variable.type == Type::boolean ? "bool"
                                           : fmt::format("{}..{}", variable.low, variable.high),
            is_drawn[id] ? "several" : value_text(variable, variable.initial)};
  };
  std::map<std::string, std::size_t> commands;
  for (const Event& event : model.events) {
    for (const Participant& participant : event.participants) {
      commands[event.name.empty() ? "(none)" : event.name] += participant.size();
    }
  }
  report::Portrait portrait{
      .title = "Model",
      .size = fmt::format("{}, in {} time{}", counted(model.variables.size(), "variable"),
                          model.discrete_time ? "discrete" : "continuous",
                          model.nondeterministic ? ", with nondeterministic choice" : ""),
      .tables = {
          first_rows({"Variable", "Range", "At the start"}, model.variables.size(), variable_row),
          counts_table({"Action", "Commands"}, commands)}};
  drop_empty_tables(portrait);
  return portrait;
}

report::Portrait portrait_of_automaton(const Monitor& monitor, const Model& model) {
  const bool too_large = monitor.locations.size() > report::most_drawn_nodes ||
                         monitor.edges.size() > report::most_drawn_edges;
  const auto location_row = [&](std::size_t id) -> report::Row {
    const Location& location = monitor.locations[id];
    return {location.name, location.initial ? "yes" : "", location.final ? "yes" : ""};
  };
  return {.title = "Automaton",
          .size = fmt::format("{}, {} and {}", counted(monitor.locations.size(), "location"),
                              counted(monitor.edges.size(), "edge"),
                              counted(monitor.variables.size(), "variable")),
          .graphs =
              too_large ? std::vector<std::string>() : std::vector{lha::write_dot(monitor, model)},
          .too_large = too_large,
          .tables = {first_rows({"Location", "Initial", "Final"}, monitor.locations.size(),
                                location_row)}};
}

}  // namespace cosmos::api
