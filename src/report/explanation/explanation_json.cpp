// An explanation as JSON.
#include <utility>

#include "report/explanation/explanation.hpp"
#include "report/json_writing.hpp"

namespace cosmos::report {
namespace {

class ExcerptJson {
 public:
  ExcerptJson(const Excerpt& excerpt, Sink& out) : excerpt_(excerpt), out_(out) {
    for (const Variable& variable : *excerpt.variables) keys_.push_back(json_text(variable.name));
  }

  void subsystem() const {
    std::vector<Excerpt::Position> targets;
    for (Excerpt::Position i = 0; i < excerpt_.states.size(); ++i) {
      if (excerpt_.states[i].is_target) targets.push_back(i);
    }
    out_.print(",\n \"subsystem\": {{\"probability\": {}, \"initial\": {}, \"targets\": ",
               excerpt_.probability, id(excerpt_.initial));
    ids(targets);
    out_.write(",\n  \"states\": [");
    write_separated(excerpt_.states, ",", out_, [&](const auto& one) { state(one); });
    out_.write("],\n  \"transitions\": [");
    each_step([&](const Excerpt::State& from, const Excerpt::Step& step) {
      out_.print("[{}, {}, {}]", from.id, id(step.to), step.probability);
    });
    out_.write("],\n  \"actions\": [");
    each_step([&](const Excerpt::State&, const Excerpt::Step& step) {
      out_.write("[");
      write_separated(step.actions, ", ", out_,
                      [&](const std::string& action) { out_.write(json_text(action)); });
      out_.write("]");
    });
    out_.write("],\n  \"components\": [");
    write_separated(excerpt_.components, ",", out_, [&](const auto& one) { component(one); });
    out_.write("]}");
  }

  void paths(const PathList& paths) const {
    out_.print(",\n \"paths_probability\": {}, \"paths_suffice\": {}, \"paths\": [", paths.mass,
               paths.suffice);
    write_separated(paths.list, ",", out_, [&](const PathList::Path& path) {
      out_.write("\n  {\"states\": ");
      ids(path.states);
      out_.print(R"(, "probability": {}}})", path.probability);
    });
    out_.write("]");
  }

 private:
  [[nodiscard]] std::uint32_t id(Excerpt::Position position) const {
    return excerpt_.states[position].id;
  }

  void ids(const std::vector<Excerpt::Position>& positions) const {
    out_.write("[");
    write_separated(positions, ", ", out_, [&](auto position) { out_.print("{}", id(position)); });
    out_.write("]");
  }

  template <typename Write>
  void each_step(const Write& write) const {
    std::string_view separator;
    for (const Excerpt::State& from : excerpt_.states) {
      for (const Excerpt::Step& step : from.steps) {
        out_.write(std::exchange(separator, ", "));
        write(from, step);
      }
    }
  }

  void state(const Excerpt::State& state) const {
    out_.print("\n   {{\"id\": {}, \"values\": {{", state.id);
    const std::vector<std::int32_t> values = excerpt_.values_of(state.id);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Variable& variable = (*excerpt_.variables)[i];
      const std::string value = value_text(variable, values[i]);
      out_.print("{}{}: {}", i == 0 ? "" : ", ", keys_[i],
                 variable.value_names.empty() ? value : json_text(value));
    }
    out_.write("}}");
  }

  void component(const Excerpt::Component& component) const {
    out_.print("\n   {{\"depth\": {}, \"size\": {}, \"states\": ", component.depth, component.size);
    ids(component.states);
    out_.write(R"(, "inputs": [)");
    write_separated(component.inputs, ", ", out_, [&](const Excerpt::Input& input) {
      out_.print(R"({{"state": {}, "returning": {}, "exits": [)", id(input.state), input.returning);
      write_separated(input.exits, ", ", out_, [&](const Excerpt::Step& exit) {
        out_.print("[{}, {}]", id(exit.to), exit.probability);
      });
      out_.write("]}");
    });
    out_.write("]}");
  }

  const Excerpt& excerpt_;
  Sink& out_;
  std::vector<std::string> keys_;
};

}  // namespace

void write_json(const Explanation& explanation, Sink& out) {
  out.print(R"({{"formula": {}, "holds": {}, "probability": {}, "states": {})",
            json_text(explanation.formula),
            explanation.holds ? fmt::format("{}", *explanation.holds) : "null",
            explanation.probability, explanation.model_states);
  write_texts("notes", explanation.notes, out);
  write_texts("warnings", explanation.warnings, out);
  if (explanation.subsystem) {
    const ExcerptJson json(*explanation.subsystem, out);
    json.subsystem();
    if (explanation.paths) json.paths(*explanation.paths);
  }
  out.write("}\n");
}

}  // namespace cosmos::report
