#include "cli/explore/explore_job.hpp"

#include <unistd.h>

#include <algorithm>
#include <limits>

#include "cli/explore/path_text.hpp"
#include "cli/options/output_paths.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/command_loop.hpp"
#include "cli/terminal/terminal_watcher.hpp"
#include "report/numbers.hpp"
#include "report/output_file.hpp"

namespace cosmos::cli {
namespace {

using sim::Position;
using sim::TracePoint;
using Operand = const std::string&;

constexpr std::uint64_t all_steps = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t steps_shown = 10;
/// Of one command, where no property ends the path.
constexpr std::uint64_t most_unwatched_steps = 1'000'000;

std::uint64_t count_in(const char* command, Operand word, std::uint64_t least,
                       std::uint64_t otherwise) {
  constexpr std::uint64_t most = 1'000'000'000'000'000'000;
  return word.empty() ? otherwise : Values(command, {&word, 1}).whole(least, most);
}

class ExploreJob : public TerminalWatcher {
 public:
  ExploreJob(const Options& options, Interruption& interruption)
      : TerminalWatcher(options),
        options_(options),
        interruption_(interruption),
        stepper_(options.request, options.settings, options.path, *this) {}

  ExitStatus run() {
    start(walk_.path());
    interruption_.ends_a_command_only = isatty(STDIN_FILENO) != 0;
    const bool succeeded =
        obey_commands("explore> ", verbs(), out_, [&] { interruption_.requested = false; });
    return succeeded ? answered : faulted;
  }

 private:
  std::vector<Verb> verbs() {
    const auto by = [this](void (ExploreJob::*command)(Operand)) {
      return [this, command](Operand operand) { (this->*command)(operand); };
    };
    return {{"show", "[all]", "The state and what is enabled", by(&ExploreJob::show)},
            {"step", "[N]", "Take one step, or N, as the seed draws them", by(&ExploreJob::step)},
            {"fire", "EVENT", "Fire it next, by its number in the list or its name",
             [this](Operand event) { fire(event, false); }},
            {"force", "EVENT", "Fire it even if another must come first",
             [this](Operand event) { fire(event, true); }},
            {"until", "CONDITION", "Step until it holds, as in 'until x>3 | time>=10'",
             by(&ExploreJob::until)},
            {"run", "", "Step to the end of the path", [this](Operand) { advance({}); }},
            {"back", "[N]", "Go back one step, or N", by(&ExploreJob::back)},
            {"goto", "N", "Go to step N, forwards or backwards", by(&ExploreJob::go_to_step)},
            {"path", "N", "Start again, on path N of the seed",
             [this](Operand number) { start(count_in("path", number, 0, 0)); }},
            {"trace", "[N]", "The last 20 steps, or N", by(&ExploreJob::trace)},
            {"save", "FILE", "Write all steps so far as .csv", by(&ExploreJob::save)},
            // The commands of COSMOS.
            {"wait", "EVENT|TIME", "Step until the event fires, or the time has come",
             [this](Operand goal) { until(report::read_number(goal) ? "time>=" + goal : goal); }},
            {"display", "", "As show", by(&ExploreJob::show)},
            {"stop", "", "As run", [this](Operand) { advance({}); }}};
  }

  void start(std::uint64_t path) {
    sim::Walk tried = walk_;
    tried.change_path(path);
    const Position first = tried.scan([](Position, const TracePoint&) { return false; });
    walk_.change_path(path);
    out_.print("Path {} of seed {}.\n", path, walk_.seed());
    move_to(first, 0);
  }

  void show(Operand word) {
    if (!word.empty() && word != "all") throw Error("write: show, or show all");
    constexpr std::size_t most_offers = 20;
    text_.write_state(view_, !word.empty(), out_);
    if (!view_.endings.empty()) return out_.print("{}\n", text_.ending_text(view_));
    text_.write_offers(view_, word.empty() ? most_offers : view_.offers.size(), out_);
    if (view_.fault && view_.offers.empty()) out_.write("The next step is an error.\n");
  }

  void step(Operand count) {
    const std::uint64_t goal = view_.position.steps + count_in("step", count, 1, 1);
    advance([goal](Position here, const TracePoint&) { return here.steps == goal; }, all_steps);
  }

  void until(Operand text) {
    api::StepCondition condition = stepper_.condition(make_source("condition", text));
    advance([&](Position, const TracePoint& point) { return condition.holds(point); });
  }

  void back(Operand count) {
    const std::uint64_t steps = view_.position.steps;
    if (steps == 0) throw Error("the path is at its start");
    go_to_step(std::to_string(steps - std::min(steps, count_in("back", count, 1, 1))));
  }

  void go_to_step(Operand number) {
    const std::uint64_t goal = count_in("goto", number, 0, 0);
    if (goal > view_.position.steps) return step(std::to_string(goal - view_.position.steps));
    const Position reached = walk_.scan(
        [&](Position here, const TracePoint&) { return here.steps < goal && !is_interrupted(); });
    if (reached.steps != goal) throw Error("interrupted");
    move_to(reached, 0);
  }

  void fire(Operand event, bool is_forced) {
    if (!view_.endings.empty() || view_.offers.empty()) require_a_next_step();
    std::vector<const sim::Offer*> offers = offers_named(event);
    const auto has_rival = [](const sim::Offer* offer) { return offer->rival.has_value(); };
    if (!std::ranges::all_of(offers, has_rival)) {
      std::erase_if(offers, has_rival);
    } else if (!is_forced) {
      throw Error(fmt::format("'{}' must come first; 'force {}' overrides the model",
                              text_.offer_name(view_.offers[*offers[0]->rival]), event));
    }
    walk_.impose(view_, offers);
    view_.endings.clear();
    view_.fault.reset();
    const std::uint64_t before = view_.position.firings;
    advance([&](Position here, const TracePoint&) { return here.firings > before; }, all_steps);
  }

  [[nodiscard]] std::vector<const sim::Offer*> offers_named(Operand word) const {
    const std::vector<Event>& events = stepper_.model().events;
    const std::vector<sim::Offer>& offers = view_.offers;
    if (word.find_first_not_of("0123456789") == std::string::npos) {
      if (offers.empty()) throw Error("nothing is enabled");
      return {&offers[Values("fire", {&word, 1}).whole(1, offers.size()) - 1]};
    }
    std::vector<const sim::Offer*> named;
    for (const sim::Offer& offer : offers) {
      if (events[offer.order.event].name == word) named.push_back(&offer);
    }
    if (!named.empty()) return named;
    std::vector<std::string> names(events.size());
    std::ranges::transform(events, names.begin(), &Event::name);
    throw Error(std::ranges::count(names, word) > 0
                    ? fmt::format("'{}' is not enabled", word)
                    : fmt::format("unknown event '{}'{}", word, did_you_mean(word, names)));
  }

  void require_a_next_step() const {
    if (view_.fault) throw Error(*view_.fault);
    if (!view_.endings.empty()) throw Error("the path has ended; 'back' and 'path N' lead on");
  }

  /// Takes at least one step, and goes on until `is_goal`, if there is one.
  void advance(const sim::Walk::Visitor& is_goal, std::uint64_t most = 0) {
    require_a_next_step();
    if (most == 0) most = stepper_.is_watched() ? all_steps : most_unwatched_steps;
    const std::uint64_t from = view_.position.steps;
    bool has_arrived = false;
    const Position reached = walk_.scan([&](Position here, const TracePoint& point) {
      if (is_interrupted()) return false;
      if (here.steps <= from) return true;
      has_arrived = is_goal && is_goal(here, point);
      return !has_arrived && here.steps - from < most;
    });
    const bool was_interrupted = interruption_.requested.exchange(false);
    if (reached.steps < from) throw Error("interrupted");
    move_to(reached, reached.steps - from);
    if (view_.fault && (!has_arrived || view_.offers.empty())) throw Error(*view_.fault);
    if (has_arrived || !view_.endings.empty()) return;
    out_.print("{} after {}.\n", was_interrupted ? "Interrupted" : "Paused",
               report::counted(reached.steps - from, "step"));
  }

  /// Lists the last of the steps that were taken.
  void move_to(Position position, std::uint64_t taken) {
    if (taken > steps_shown) out_.write("  ...\n");
    view_ = list_steps(position, std::min(taken, steps_shown));
    show("");
  }

  sim::View list_steps(Position last, std::uint64_t count) {
    std::vector<report::Row> rows;
    sim::View before;
    std::optional<sim::View> view = walk_.view(last, [&](Position here, const TracePoint& point) {
      if (here.steps > 0 && last.steps - here.steps < count) {
        rows.push_back(text_.step_row(here, point, before));
      }
      if (last.steps - here.steps <= count) {
        before.state.assign(point.state.begin(), point.state.end());
        before.location = point.location;
      }
      return last.steps == 0 || !is_interrupted();
    });
    if (!view) throw Error("interrupted");
    report::write_table(rows, out_);
    return std::move(*view);
  }

  void trace(Operand count) {
    constexpr std::uint64_t usual = 20;
    constexpr std::uint64_t most = 100'000;
    const std::uint64_t steps = count.empty() ? usual : Values("trace", {&count, 1}).whole(1, most);
    if (view_.position.steps == 0) out_.write("No step has been taken.\n");
    list_steps(view_.position, steps);
  }

  void save(Operand path) {
    if (api::format_of(path) != api::Format::csv) {
      throw Error(fmt::format("'{}' must end in .csv", path));
    }
    require_no_input(path, options_);
    report::OutputFile file(path);
    text_.write_csv_heading(file.sink());
    std::optional<Error> failure;
    const Position last = walk_.scan([&](Position here, const TracePoint& point) {
      try {
        text_.write_csv_line(here, point, file.sink());
      } catch (const Error& error) {
        failure = error;
      }
      return here.steps < view_.position.steps && !failure && !is_interrupted();
    });
    if (failure) throw Error(*failure);
    if (last.steps < view_.position.steps) throw Error("interrupted");
    file.commit();
    out_.print("Saved {} to {}.\n", report::counted(last.steps, "step"), path);
  }

  [[nodiscard]] bool is_interrupted() const { return interruption_.requested; }

  const Options& options_;
  Interruption& interruption_;
  api::Stepper stepper_;
  sim::Walk& walk_ = stepper_.walk();
  PathText text_{stepper_};
  report::Sink out_ = report::standard_output();
  sim::View view_;
};

}  // namespace

ExitStatus do_explore_job(const Options& options, Interruption& interruption) {
  return ExploreJob(options, interruption).run();
}

}  // namespace cosmos::cli
