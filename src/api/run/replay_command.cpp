#include "api/run/replay_command.hpp"

#include <fmt/format.h>

#include "report/numbers.hpp"
#include "report/text.hpp"

namespace cosmos::api {
namespace {

using report::in_full;

class CommandWords {
 public:
  void add(const std::string& word) { text_ += ' ' + report::shell_word(word); }
  void add_file(const std::string& path) { add(path.starts_with('-') ? "./" + path : path); }
  void add_if(bool is_wanted, const std::string& flag) {
    if (is_wanted) add(flag);
  }
  void add(const std::string& option, const std::string& value) {
    if (value.starts_with('-')) return add(option + '=' + value);
    add(option);
    add(value);
  }
  void add_each(const std::string& option, const std::vector<std::string>& values) {
    for (const std::string& value : values) add(option, value);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_ = "cosmos explore";
};

void add_automaton(const PropertyRequest& request, CommandWords& words) {
  if (const auto* loop = std::get_if<TimedLoop>(&request.generated)) {
    words.add("--loop", in_full(loop->horizon));
  } else if (const auto* counted = std::get_if<FiringLoop>(&request.generated)) {
    words.add("--loop", fmt::format("#{}", counted->firings));
  } else if (const auto* sampling = std::get_if<Sampling>(&request.generated)) {
    words.add("--sampling", in_full(sampling->horizon));
    words.add(in_full(sampling->step));
  } else if (const auto* formula = std::get_if<PathFormula>(&request.generated)) {
    words.add("--formula", formula->text);
  }
  if (request.transient > 0) words.add("--transient", in_full(request.transient));
  words.add_each("--trace-pt", request.measured);
  words.add_each("--hasl", request.hasl);
  words.add_if(request.count_edges, "--count-transition");
}

void add_limits(const Limits& limits, CommandWords& words) {
  const auto add = [&](const char* option, std::int64_t Limits::* limit) {
    if (limits.*limit != Limits{}.*limit) words.add(option, std::to_string(limits.*limit));
  };
  add("--max-timeless-steps", &Limits::timeless_steps);
  add("--max-path-steps", &Limits::path_steps);
  add("--max-unfolded", &Limits::unfolded_transitions);
  add("--max-nesting", &Limits::nesting);
}

}  // namespace

std::string replay_command(const Request& request, const RunIdentity& run) {
  const PropertyRequest& properties = request.properties;
  CommandWords words;
  words.add_file(request.model.path);
  if (run.of_pctl ? properties.has_pctl_file() : properties.has_automaton_file()) {
    words.add_file(properties.path);
    words.add_each("--property", properties.selected);
  }
  if (run.of_pctl) {
    words.add_each("--prop", properties.pctl);
  } else {
    add_automaton(properties, words);
  }
  words.add_if(request.model.force_grml, "--grml-input");
  if (!request.model.net.empty()) words.add("--net", request.model.net);
  words.add_if(properties.uniform_start, "--uniform-start");
  if (properties.uniform_choice) words.add("--resolve", "uniform");
  add_limits(request.limits, words);
  if (run.scheduler != "auto") words.add("--scheduler", std::string(run.scheduler));
  for (const auto& [name, value] : run.constants) words.add("--const", name + '=' + in_full(value));
  words.add("--seed", std::to_string(run.seed));
  return words.text() + " --path ";
}

}  // namespace cosmos::api
