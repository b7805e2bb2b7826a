#include "exact/hasl/answers.hpp"

#include <algorithm>
#include <map>
#include <new>
#include <variant>

#include "core/fold.hpp"
#include "core/tape.hpp"
#include "exact/hasl/sample_means.hpp"
#include "exact/logic/intervals.hpp"
#include "exact/logic/result_bounds.hpp"
#include "exact/space/endless_growth.hpp"

namespace cosmos::exact {
namespace {

using MeanOfColumn = std::function<std::optional<Bounds>(std::size_t)>;

/// Nothing where it is undefined.
std::optional<Bounds> bounds_of_estimate(const Expr& expr, const MeanOfColumn& mean_of) {
  const std::vector<std::size_t> columns = indices_of(Op::mean, expr);
  std::vector<Bounds> means;
  for (const std::size_t column : columns) {
    const std::optional<Bounds> mean = mean_of(column);
    if (!mean) return std::nullopt;
    means.push_back(*mean);
  }
  const Tape tape(substitute(expr, [&](const Expr& part) -> std::optional<Expr> {
    if (part.op() != Op::mean) return std::nullopt;
    return Expr::leaf(Op::argument, Type::real,
                      std::ranges::lower_bound(columns, part.index()) - columns.begin());
  }));
  std::vector<Bounds> room;
  return evaluate_on_bounds(tape, means, room);
}

/// Whether the automaton lets every firing pass, whatever the state.
bool only_looks_on(const Monitor& monitor) {
  return std::ranges::all_of(monitor.edges, [&](const Edge& edge) {
    const bool passes =
        edge.trigger != Trigger::event ||
        (edge.source == edge.target && edge.events.complement && edge.events.listed.empty());
    return passes && edge.updates.empty() && !edge.guard.contains(Op::variable) &&
           monitor.locations[edge.target].label.is(1);
  });
}

/// Makes something once, or else throws the same Error each time.
template <typename Make>
void once(std::optional<Error>& fault, bool is_made, const Make& make) {
  if (fault) throw Error(*fault);
  try {
    if (!is_made) make();
  } catch (const Error& error) {
    fault = error;
    throw;
  }
}

class QueryAnswers {
 public:
  QueryAnswers(const Model& model, const Query& query, const Windows& windows,
               const Explore& explore, const Settings& settings)
      : model_(model), query_(query), windows_(windows), explore_(explore), settings_(settings) {}

  Result answer(const Formula& formula) {
    Result result{.name = formula.name, .formula = formula.text, .engine = Engine::exact};
    try {
      compute(formula, result);
    } catch (const Error& error) {
      result.error = error.what();
    } catch (const std::bad_alloc&) {
      if (!settings_.memory) throw;
      result.error = settings_.memory->exhausted().what();
    } catch (const Interrupted&) {
      result.stopped = Stop::interrupted;
    }
    return result;
  }

 private:
  static Expr quantity_of(const Formula& formula) {
    const auto mean = [](std::size_t column) { return Expr::leaf(Op::mean, Type::real, column); };
    if (const auto* test = std::get_if<Threshold>(&formula.question)) return mean(test->column);
    if (const auto* witness = std::get_if<Witness>(&formula.question)) {
      return to_real(less(Expr::real(0), mean(witness->column)));
    }
    const auto* estimate = std::get_if<Estimate>(&formula.question);
    if (estimate == nullptr) {
      const bool is_quantile = std::holds_alternative<Quantile>(formula.question);
      throw beyond_exact(formula.span, is_quantile ? "compute QUANTILE" : "compute PDF or CDF");
    }
    if (estimate->value.contains(Op::variance)) throw beyond_exact(formula.span, "compute VAR");
    return estimate->value;
  }

  void compute(const Formula& formula, Result& result) {
    const Expr quantity = quantity_of(formula);
    const auto* test = std::get_if<Threshold>(&formula.question);
    const auto width_of = [](const Bounds& value) {
      return value.is_negligible() ? 0 : value.relative_width();
    };
    std::optional<Bounds> found;
    refine(settings_.precision, [&](Accuracy accuracy) {
      const auto means = [&](std::size_t column) {
        return mean_of(column, formula.span, accuracy);
      };
      found = bounds_of_estimate(quantity, means);
      if (!found) return 0.0;
      if (test == nullptr) return width_of(*found);
      const Expr comparison = Expr::make(test->comparison, {quantity, Expr::real(test->bound)});
      const Bounds truth = bounds_of_estimate(comparison, means).value_or(Bounds{0, 1});
      result.verdict = {truth.is_point() ? std::optional(truth.low == 1) : std::nullopt,
                        test->bound};
      return truth.is_point() ? width_of(*found) : infinity;
    });
    result.states = states_;
    result.transitions = transitions_;
    if (!found || (std::isinf(found->low) && std::isinf(found->high))) return;
    set_bounds(*found, result);
    if (width_of(*found) > settings_.precision) note_imprecision(result);
  }

  std::optional<Bounds> mean_of(std::size_t column, const Span& formula, Accuracy accuracy) {
    if (column >= query_.samples.size()) {
      once(tally_fault_, !tallies_.empty(), [&] { measure_tallies(); });
      return tallies_[column - query_.samples.size()];
    }
    once(product_fault_, samples_.has_value(), [&] { explore_product(); });
    const std::pair key(column, accuracy.precision);
    const auto known = means_.find(key);
    if (known != means_.end()) return known->second;
    return means_[key] = samples_->mean(query_.samples[column], formula, accuracy);
  }

  void measure_tallies() {
    if (windows_.dates.empty() && !windows_.long_run) {
      throw beyond_exact({}, "measure over a number of firings");
    }
    samples_.reset();
    Model chain = model_;
    chain.nondeterministic = false;
    tallies_ = tally_means(query_, windows_, explored(chain, Expr()), settings_);
  }

  void explore_product() {
    const Product& product = product_.emplace(model_, query_);
    if (only_looks_on(product.monitor())) refuse_plainly_infinite(model_);
    samples_.emplace(product, explored(product.model(), product.is_running()), settings_);
  }

  const ExploredSpace& explored(const Model& model, const Expr& is_watched) {
    const ExploredSpace& space = explore_(model);
    for (const auto& [where, span, message] : model_.dilemmas) {
      if (space.satisfying(is_watched & where).any()) throw Error(span, message);
    }
    states_ = space.chain().states();
    transitions_ = space.chain().transitions.size();
    return space;
  }

  const Model& model_;
  const Query& query_;
  const Windows& windows_;
  const Explore& explore_;
  const Settings& settings_;
  std::vector<Bounds> tallies_;
  std::optional<Product> product_;
  std::optional<SampleMeans> samples_;
  std::optional<Error> tally_fault_, product_fault_;
  std::map<std::pair<std::size_t, double>, std::optional<Bounds>> means_;
  std::uint64_t states_ = 0;
  std::uint64_t transitions_ = 0;
};

}  // namespace

std::vector<Result> answer_query(const Model& model, const Query& query, const Windows& windows,
                                 const Explore& explore, const Settings& settings) {
  QueryAnswers answers(model, query, windows, explore, settings);
  std::vector<Result> results;
  results.reserve(query.formulas.size());
  for (const Formula& formula : query.formulas) results.push_back(answers.answer(formula));
  return results;
}

}  // namespace cosmos::exact
