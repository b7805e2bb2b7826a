#include "sim/rare/splitting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/fold.hpp"
#include "core/linear.hpp"
#include "sim/rare/splitter.hpp"
#include "stats/rule.hpp"

namespace cosmos::sim {
namespace {

bool is_acceptance(const Sample& sample) {
  const Expr accepted = Expr::leaf(Op::accepted, Type::boolean);
  return sample.condition.is(1) && (sample.value == accepted || sample.value == !accepted);
}

std::vector<std::size_t> split_columns(const Query& query) {
  const Formula& formula = query.formulas.front();
  if (query.formulas.size() > 1 || !can_split(query, formula)) {
    throw Error(formula.span,
                "--rare estimates only the probability that a path is accepted: PROB, or P of a "
                "path formula");
  }
  return stats::columns_of(formula);
}

EngineOptions in_lanes(const Study& study) {
  EngineOptions engine = study.engine;
  if (engine.scheduler == Scheduler::heap)
    throw Error("--rare needs the direct or the race scheduler");
  if (engine.scheduler != Scheduler::automatic) return engine;
  if (study.model.events.size() > most_events_in_lanes) {
    throw Error(fmt::format(
        "the model has {} events, past the limit of {} for --rare; --scheduler race lifts it",
        study.model.events.size(), most_events_in_lanes));
  }
  const bool has_clocks = std::ranges::any_of(
      study.model.events, [](const Event& event) { return is_general(event.delay.law); });
  engine.scheduler = has_clocks ? Scheduler::race : Scheduler::direct;
  return engine;
}

/// Whether the formula is a function of its columns, and not just one of them or its verdict.
bool is_arithmetic(const Formula& formula) {
  const auto* estimate = std::get_if<Estimate>(&formula.question);
  return estimate != nullptr && estimate->value.op() != Op::mean;
}

/// The search for a way to fail is in vain where there is none, so it needs a reason.
bool may_ask_about_failure(const Formula& formula, const Sample& sample) {
  if (const auto* threshold = std::get_if<Threshold>(&formula.question))
    return threshold->bound > 1 - common_chance;
  return is_arithmetic(formula) || sample.value.op() != Op::accepted;
}

/// The rare side of a column: that it holds, or else that it fails.
struct RareSide {
  std::unique_ptr<Splitter> splitter;
  bool is_failure = false;

  RareSide(const Study& study, std::size_t column, const ShouldStop& should_stop) {
    const Sample& sample = study.query.samples[column];
    const auto splitter_of = [&](const Expr& event, Search effort) {
      return std::make_unique<Splitter>(study.model, study.query.monitors[sample.monitor], event,
                                        in_lanes(study), offspring(~study.options.seed, column),
                                        effort, should_stop);
    };
    splitter = splitter_of(sample.value, Search::thorough);
    if (unit() < 1 - common_chance || !may_ask_about_failure(study.query.formulas[0], sample))
      return;
    try {
      splitter = splitter_of(!sample.value, Search::brief);
      is_failure = true;
    } catch (const NoPathToGoal&) {
      is_failure = false;  // It may be certain, and plain paths can at least bound it.
    }
  }

  [[nodiscard]] double unit() const { return splitter->first_guess(); }
};

/// So that 1 - (1 - p) loses no digit of p.
Expr with_constants_gathered(const Expr& value) {
  return substitute(value, [](const Expr& part) -> std::optional<Expr> {
    const auto form = split_linear(part, [](const Expr& leaf) { return leaf.op() == Op::mean; });
    if (!form) return std::nullopt;
    Expr sum = form->rest;
    for (const auto& [leaf, coefficient] : form->terms) sum = sum + coefficient * leaf;
    return sum;
  });
}

/// Each column is a repeat over its pilot's estimate, so that its fourth power does not underflow.
/// A formula that is not arithmetic is answered for the rare side.
class Repeats final : public Sampler {
 public:
  Repeats(const Study& study, const ShouldStop& should_stop)
      : model_(study.model),
        query_{.monitors = {{.locations = {{}}}}, .formulas = study.query.formulas} {
    const std::vector<std::size_t> columns = split_columns(study.query);
    for (const std::size_t column : columns) {
      sides_.emplace_back(study, column, should_stop);
      query_.samples.push_back({.value = Expr::leaf(Op::time, Type::real)});
    }
    auto& question = query_.formulas[0].question;
    if (auto* threshold = std::get_if<Threshold>(&question)) {
      const double unit = sides_[0].unit();
      const bool flips = sides_[0].is_failure;
      *threshold = {0, flips ? mirrored(threshold->comparison) : threshold->comparison,
                    (flips ? 1 - threshold->bound : threshold->bound) / unit,
                    threshold->indifference / unit};
      return;
    }
    const bool flips_here = is_arithmetic(query_.formulas[0]);
    Expr& value = std::get<Estimate>(question).value;
    value = substitute(value, [&](const Expr& leaf) -> std::optional<Expr> {
      if (leaf.op() != Op::mean) return std::nullopt;
      const auto column =
          static_cast<std::size_t>(std::ranges::find(columns, leaf.index()) - columns.begin());
      const Expr rare =
          Expr::real(sides_[column].unit()) * Expr::leaf(Op::mean, Type::real, column);
      return flips_here && sides_[column].is_failure ? Expr::real(1) - rare : rare;
    });
    value = with_constants_gathered(value);
  }

  bool run(std::uint64_t seed, std::uint64_t first, std::size_t count, PathBatch& batch,
           const ShouldStop& should_stop) const override {
    batch = {.size = count,
             .stride = count,
             .locations = std::vector<std::int32_t>(count),
             .endings = std::vector(count, Ending::accepted)};
    try {
      for (std::size_t column = 0; column < sides_.size(); ++column) {
        const Splitter& splitter = *sides_[column].splitter;
        for (std::uint64_t repeat = first; repeat < first + count; ++repeat) {
          batch.values.push_back(splitter.repeat(offspring(offspring(seed, column), repeat),
                                                 should_stop, batch.firings) /
                                 splitter.first_guess());
        }
      }
    } catch (const Abandoned&) {
      return false;
    }
    return true;
  }

  [[nodiscard]] const Model& model() const override { return model_; }
  [[nodiscard]] const Query& query() const override { return query_; }
  [[nodiscard]] bool runs_side_by_side() const override { return false; }

  [[nodiscard]] const std::vector<RareSide>& sides() const { return sides_; }

 private:
  const Model& model_;
  Query query_;
  std::vector<RareSide> sides_;
};

/// Most repeats are then far too low. A run that was cut short has had no chance to see the others.
void allow_for_poor_importance(const Formula& formula, Result& result) {
  result.notes.emplace_back(
      "no good importance function was found, so the rare event may be underestimated; try "
      "--importance");
  if (result.stopped == Stop::width || result.stopped == Stop::decided) return;
  result.high = stats::infinity;
  if (is_arithmetic(formula)) result.low = -stats::infinity;
  if (result.verdict && result.low <= result.verdict->bound) result.verdict->holds.reset();
}

void describe_as_split(const Formula& formula, const RareSide& side, Result& result) {
  result.method = "splitting";
  result.guaranteed = false;
  result.extremes.reset();
  if (result.verdict) {
    const double unit = side.unit();
    if (result.value) *result.value *= unit;
    result.low *= unit;
    result.high *= unit;
    result.verdict->bound = std::get<Threshold>(formula.question).bound;
    result.verdict->indifference *= unit;
  } else if (is_arithmetic(formula)) {
    return;
  }
  result.low = std::max(result.low, 0.0);
  // Repeats that all died say nothing of how small the probability is.
  result.high = result.value == 0.0 ? 1 : std::min(result.high, 1.0);
  if (!side.is_failure) return;
  if (result.value) result.value = 1 - *result.value;
  const double low = std::nextafter(1 - result.high, 0.0);
  result.high = std::nextafter(1 - result.low, 1.0);
  result.low = low;
}

}  // namespace

bool can_split(const Query& query, const Formula& formula) {
  const auto* estimate = std::get_if<Estimate>(&formula.question);
  const std::vector<std::size_t> columns = stats::columns_of(formula);
  const auto is_fit = [&](std::size_t column) {
    return column < query.samples.size() && is_acceptance(query.samples[column]);
  };
  const bool asks_mean = estimate != nullptr ? !estimate->value.contains(Op::variance)
                                             : std::holds_alternative<Threshold>(formula.question);
  return asks_mean && std::ranges::all_of(columns, is_fit);
}

Estimation estimate_by_splitting(const Study& study) {
  const Stopping stopping(study.options);
  std::optional<Repeats> repeats;
  try {
    repeats.emplace(study, [&] { return stopping.cause() != Stop::running; });
  } catch (const Abandoned&) {
    return stopped_in_pilot(study, stopping);
  }
  const auto is_common = [](const RareSide& side) { return side.unit() > common_chance; };
  if (std::ranges::all_of(repeats->sides(), is_common)) {
    Query plain = study.query;
    plain.regime = Regime::plain;
    return answer(
        {study.model, plain, study.engine, stopping.remaining(), study.warnings, study.starting});
  }
  const RareSide& first = repeats->sides().front();
  RunOptions options = stopping.remaining(study.starting(first.splitter->simulator()));
  options.derives_ranges = false;
  options.precision.range = {};
  options.precision.exposure = 0;  // A repeat is thousands of legs already.
  Estimation found = estimate(*repeats, options, study.warnings);
  found.is_split = true;
  const auto is_doubtful = [](const RareSide& side) { return side.splitter->is_doubtful(); };
  if (std::ranges::any_of(repeats->sides(), is_doubtful))
    allow_for_poor_importance(study.query.formulas[0], found.results[0]);
  describe_as_split(study.query.formulas[0], first, found.results[0]);
  return found;
}

}  // namespace cosmos::sim
