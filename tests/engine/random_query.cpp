// Random monitors, with samples and tallies. Each running location has an edge to a final one, at
// a deadline or after a number of firings, so the oracle and the engine must agree on where and why
// a path ends. Autonomous edges go to later locations or reset a clock, so they cannot loop.
#include <algorithm>
#include <cmath>
#include <string>

#include "random_case.hpp"

namespace cosmos::oracle {
namespace {

/// A monitor's variables. `clock` and `lap` always flow at rate 1; `x` and `y` at any.
enum Slot : std::uint8_t { clock, lap, firings, x, y, sum, cells };
constexpr int slots = cells + 3;

Expr slot(Slot index) { return monitor_variable(index); }

/// A product of many participants' rates can be so large that the deadline is far too late.
bool has_large_product(const Model& model) {
  return std::ranges::any_of(model.events, [](const Event& event) {
    return event.delay.law == Law::exponential && event.participants.size() > 2;
  });
}

class MonitorMaker {
 public:
  MonitorMaker(const Shape& shape, const Model& model, Dice& dice)
      : model_(model),
        dice_(dice),
        rich_(shape.labyrinth || dice.chance(0.7)),
        running_(shape.labyrinth ? dice.integer(20, 60)
                 : rich_         ? dice.integer(1, 5)
                                 : 1),
        timed_(dice.chance(0.85)),
        capped_(!timed_ || shape.crowded || has_large_product(model) || dice.chance(0.15)),
        ticking_(timed_ && rich_ && dice.chance(0.6)),
        now_(dice.chance(0.3) ? Expr::leaf(Op::time, Type::real) : slot(clock)) {
    const auto events = static_cast<double>(model.events.size());
    horizon_ =
        model.discrete_time ? dice.integer(5, 30) : std::clamp(std::round(60 / events), 1.0, 6.0);
    cap_ = dice.integer(10, 60);
    declare();
    for (LocationId id = 0; id < running_; ++id) add_running_location(id);
    monitor_.locations.push_back({.name = "done", .final = true});
    monitor_.locations.push_back({.name = "hit", .label = dice.condition(model), .final = true});
    monitor_.locations.push_back({.name = "sink"});
    for (LocationId id = 0; id < running_; ++id) add_edges(id);
  }

  Monitor take() { return std::move(monitor_); }

 private:
  [[nodiscard]] LocationId done() const { return running_; }
  /// An initial location whose label always holds.
  [[nodiscard]] LocationId home() const { return std::min(1U, running_ - 1); }
  Expr quarter() { return number(horizon_ * dice_.integer(1, 3) / 4); }
  Expr level() { return number(dice_.real(-0.5, 2) * horizon_); }
  Expr cell() {
    const Expr index =
        dice_.chance(0.7)
            ? Expr::make(Op::mod, {dice_.count(model_), whole(3)})
            : Expr::make(Op::to_integer, {Expr::make(Op::mod, {slot(firings), number(3)})});
    return Expr::make(Op::monitor_cell, {index});
  }
  static Expr event_value() { return Expr::leaf(Op::event_value, Type::real); }

  void declare() {
    for (int i = 0; i < slots; ++i) monitor_.variables.push_back({"m" + std::to_string(i)});
    monitor_.variables[y].initial = dice_.among({0.0, 1.5, -2.0});
    monitor_.arrays = {{"cells", cells, 3}};
    auto& values = monitor_.event_values.emplace_back(model_.events.size());
    for (double& value : values) value = dice_.integer(0, 3);

    using enum Statistic::Kind;
    for (int left = dice_.integer(0, rich_ ? 3 : 1); left > 0; --left) {
      const Expr tokens = to_real(dice_.count(model_));
      const Expr of = dice_.among({slot(x), tokens, slot(x) - number(2) * slot(y) + tokens,
                                   slot(lap) * (number(1) - slot(y)), slot(sum) * tokens});
      monitor_.statistics.push_back({dice_.among({minimum, maximum, integral}), of});
    }
  }

  void add_running_location(LocationId id) {
    Location location{.name = "l" + std::to_string(id), .initial = id <= home()};
    if (id != home() && dice_.chance(0.4)) location.label = dice_.condition(model_);
    location.flows = {{clock, number(1)}, {lap, number(1)}};
    for (const Slot variable : {x, y}) {
      const Expr rate = dice_.among({number(1), number(-0.5), to_real(dice_.count(model_, 0)),
                                     to_real(dice_.count(model_)), dice_.factor(model_)});
      if (dice_.chance(0.75)) location.flows.push_back({variable, rate});
    }
    monitor_.locations.push_back(std::move(location));
  }

  std::vector<Update> updates(bool on_event) {
    std::vector<Update> result;
    if (on_event && capped_) result.push_back({slot(firings), slot(firings) + number(1)});
    if (!rich_) return result;
    const Expr tokens = dice_.count(model_);
    const Expr gain = on_event
                          ? dice_.among({event_value(), to_real(Expr::make(Op::before, {tokens})),
                                         to_real(tokens - Expr::make(Op::before, {tokens}))})
                          : to_real(tokens);
    if (dice_.chance(0.5))
      result.push_back({slot(sum), slot(sum) + dice_.among({gain, gain, cell()})});
    if (dice_.chance(0.3)) {
      const Expr target = cell();
      result.push_back({target, dice_.among({target + number(1), gain, now_})});
    }
    if (dice_.chance(0.1)) {
      result.push_back({slot(x), slot(y)});
      result.push_back({slot(y), slot(x)});
    } else if (dice_.chance(0.2)) {
      result.push_back({slot(x), dice_.among({number(0), number(0.5) * slot(x) + gain})});
    }
    return result;
  }

  Expr event_guard() {
    Expr atom = dice_.among({
        dice_.condition(model_),
        Expr::make(Op::before, {dice_.condition(model_)}),
        Expr::make(dice_.comparison(), {dice_.among({now_, slot(lap)}), quarter()}),
        less(slot(x) * dice_.among({number(1), slot(y)}), level()),
        less(event_value(), number(2)),
        less(number(dice_.real(0, 2)), cell()),
    });
    if (dice_.chance(0.6)) return atom;
    return Expr::make(dice_.among({Op::logical_and, Op::logical_or}), {atom, event_guard()});
  }

  Edge& add_edge(LocationId source, LocationId target, Trigger trigger, const Expr& guard) {
    Edge edge{.source = source, .target = target, .trigger = trigger, .guard = guard};
    edge.updates = updates(trigger == Trigger::event);
    if (target >= done()) {
      if (dice_.chance(0.9)) edge.tallies = TallyAction::record;
    } else if (rich_ && dice_.chance(0.05)) {
      edge.tallies = TallyAction::discard;
    }
    for (std::uint32_t i = 0; i < monitor_.edges.size(); ++i) {
      const Edge& earlier = monitor_.edges[i];
      if (earlier.source == source && earlier.trigger == trigger && dice_.chance(0.2)) {
        edge.rivals.push_back(i);
      }
    }
    return monitor_.edges.emplace_back(std::move(edge));
  }

  /// Waits until `quantity` reaches `bound`.
  Edge& add_waiting_edge(LocationId source, LocationId target, const Expr& quantity,
                         const Expr& bound, const Expr& also = {}) {
    const Op op = dice_.among({Op::equal, Op::greater_equal, Op::greater});
    const bool late = dice_.chance(0.3);
    const Expr reached =
        dice_.chance(0.8) ? Expr::make(op, {quantity, bound}) : Expr::make(op, {-bound, -quantity});
    return add_edge(source, target, late ? Trigger::late : Trigger::autonomous, reached & also);
  }

  void add_event_edges(LocationId source) {
    const std::size_t events = model_.events.size();
    if (capped_) add_edge(source, done(), Trigger::event, less_equal(number(cap_), slot(firings)));
    if (dice_.chance(0.4)) {
      const LocationId end = done() + dice_.among({1, 1, 2});
      Edge& edge = add_edge(source, end, Trigger::event, less(quarter(), now_));
      edge.events = {false, dice_.subset(events, 0.05)};
    }
    for (int left = rich_ ? dice_.integer(1, 3) : 0; left > 0; --left) {
      const Expr guard = dice_.chance(0.6) ? event_guard() : Expr();
      Edge& edge = add_edge(source, dice_.below(running_), Trigger::event, guard);
      edge.events = {dice_.chance(0.4), dice_.subset(events, 0.4)};
      if (dice_.chance(0.1)) edge.updates.push_back({slot(lap), number(0)});
    }
    const Expr in_time = timed_ && dice_.chance(0.5) ? less_equal(now_, number(horizon_)) : Expr();
    Edge& stay = add_edge(source, source, Trigger::event, in_time);
    if (events > 8 && dice_.chance(0.15)) stay.events.listed = {dice_.below(events)};
    if (source != home() && dice_.chance(0.9)) add_edge(source, home(), Trigger::event, {});
  }

  void add_forward_edge(LocationId source) {
    const LocationId target =
        dice_.integer(static_cast<int>(source) + 1, static_cast<int>(done()) + 1);
    const Expr also =
        dice_.among({Expr(), dice_.condition(model_), less(slot(y), level()), less(now_, quarter()),
                     less_equal(slot(lap), quarter()), less_equal(number(1), slot(sum))});
    switch (dice_.integer(0, 3)) {
      case 0:
        add_waiting_edge(source, target, dice_.among({now_, slot(lap)}), quarter(), also);
        break;
      case 1: add_waiting_edge(source, target, slot(x), level(), also); break;
      case 2: {
        const Expr mixed = slot(x) * to_real(dice_.count(model_, 0)) - number(2) * slot(y);
        add_waiting_edge(source, target, mixed, level(), also);
        break;
      }
      default:
        if (target < done()) {
          add_edge(source, target, dice_.among({Trigger::autonomous, Trigger::late}),
                   dice_.condition(model_));
        }
    }
  }

  void add_edges(LocationId source) {
    const bool deadline_first = dice_.chance(0.5);
    if (timed_ && deadline_first) add_waiting_edge(source, done(), now_, number(horizon_));
    add_event_edges(source);
    for (int left = rich_ ? dice_.integer(0, 2) : 0; left > 0; --left) add_forward_edge(source);
    if (ticking_) {
      Edge& tick = add_waiting_edge(source, dice_.below(running_), slot(lap), number(horizon_ / 2));
      tick.updates.push_back({slot(lap), number(0)});
      tick.tallies = dice_.among({TallyAction::record, TallyAction::record, TallyAction::discard});
    }
    if (timed_ && !deadline_first) add_waiting_edge(source, done(), now_, number(horizon_));
  }

  const Model& model_;
  Dice& dice_;
  bool rich_;
  LocationId running_;
  bool timed_;
  bool capped_;
  bool ticking_;
  Expr now_;
  double horizon_ = 0;
  int cap_ = 0;
  Monitor monitor_;
};

/// Each edge that leaves its location leads into the next copy.
Monitor unrolled(const Monitor& monitor, std::uint32_t copies) {
  const auto size = static_cast<LocationId>(monitor.locations.size());
  Monitor all = monitor;
  all.locations.clear();
  all.edges.clear();
  for (std::uint32_t copy = 0; copy < copies; ++copy) {
    for (Location location : monitor.locations) {
      location.initial = location.initial && copy == 0;
      all.locations.push_back(std::move(location));
    }
    for (Edge edge : monitor.edges) {
      edge.target += (edge.target == edge.source ? copy : (copy + 1) % copies) * size;
      edge.source += copy * size;
      edge.rivals.clear();
      all.edges.push_back(std::move(edge));
    }
  }
  return all;
}

void add_samples(Query& query, std::uint32_t index, const Model& model, Dice& dice) {
  const Expr accepted = Expr::leaf(Op::accepted, Type::boolean);
  const auto add = [&](const Expr& value, const Expr& condition) {
    query.samples.push_back({index, value, condition});
  };
  add(accepted, {});
  add(Expr::leaf(Op::time, Type::real), accepted);
  add(equal(Expr::leaf(Op::location, Type::integer), whole(dice.integer(1, 4))), {});
  for (const Expr& value :
       {slot(x), slot(y), slot(sum), slot(lap), slot(cells) - monitor_variable(cells + 2)}) {
    if (dice.chance(0.7)) add(value, accepted);
  }
  add(slot(x) * slot(y), accepted & less(slot(y), number(dice.real(0, 3))));
  for (std::size_t i = 0; i < query.monitors[index].statistics.size(); ++i) {
    add(Expr::leaf(Op::statistic, Type::real, i), accepted);
  }
  if (query.monitors.size() > 1) return;
  for (int left = 3; left > 0; --left) add(to_real(dice.count(model)), accepted);
}

void add_tallies(Query& query, const Model& model, Dice& dice) {
  query.windows = 3;  // Two ticks and the end.
  for (const double share : {0.0, 0.1, 0.5}) {
    std::vector<VariableId> variables = dice.subset(model.variables.size(), share);
    query.tallies.push_back({.variables = std::move(variables), .scale = dice.among({1.0, 0.25})});
    query.tallies.push_back({.events = dice.subset(model.events.size(), share), .scale = 0.5});
  }
}

}  // namespace

Query random_query(const Shape& shape, const Model& model, Dice& dice) {
  Query query;
  for (int left = shape.labyrinth || shape.unrolled ? 1 : dice.among({1, 1, 1, 2, 3}); left > 0;
       --left) {
    query.monitors.push_back(MonitorMaker(shape, model, dice).take());
    if (shape.unrolled)
      query.monitors.back() = unrolled(query.monitors.back(), dice.among({3U, 7U}));
  }
  for (std::uint32_t i = 0; i < query.monitors.size(); ++i) add_samples(query, i, model, dice);
  const bool tallied = dice.chance(0.6);
  if (tallied) add_tallies(query, model, dice);
  for (std::size_t i = tallied ? 1 : 0; i < query.monitors.size(); ++i) {
    for (Edge& edge : query.monitors[i].edges) edge.tallies = TallyAction::none;
  }
  return query;
}

}  // namespace cosmos::oracle
