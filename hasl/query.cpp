// The outer layer of HASL (Ballarini et al. 2011): expectations, probabilities and the arithmetic
// on them, and the questions that stand alone, such as PDF and HYPOTHESIS.
#include "hasl/query.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/suggestion.hpp"
#include "hasl/samples.hpp"
#include "parsers/parse.hpp"

namespace cosmos::hasl {
namespace {

using parsers::Expression;
using Question = decltype(Formula::question);

/// `word` or `word()`
bool is_bare(const Expression& use, std::string_view word) {
  return use.text == word && use.operands.empty() && use.kind != Expression::Kind::quoted;
}

bool is_histogram(const Expression& use) { return applies(use, "PDF") || applies(use, "CDF"); }
bool is_witness(const Expression& use) { return is_bare(use, "EXISTS") || is_bare(use, "NOTALLS"); }

Expr mean_of(std::size_t column) { return Expr::leaf(Op::mean, Type::real, column); }

/// `1 - PROB` is the share of rejected paths, and deserves the interval of a probability.
bool is_complement_of_probability(const Expression& written) {
  if (written.op != Op::add || written.operands.size() != 2) return false;
  const Expression& first = written.operands[0];
  const Expression& second = written.operands[1];
  return first.kind == Expression::Kind::number && first.value == 1 && second.op == Op::negate &&
         is_bare(second.operands[0], "PROB");
}

class FormulaScope : public parsers::Scope {
 public:
  FormulaScope(const Monitor& monitor, const parsers::Scope& inner, Samples& samples,
               Loading& loading)
      : monitor_(monitor), inner_(inner), samples_(samples), loading_(loading) {}

  [[nodiscard]] Question question_of(const Expression& written) const {
    if (is_histogram(written)) return histogram_of(written);
    if (applies(written, "HYPOTHESIS")) return hypothesis_of(written);
    if (applies(written, "QUANTILE")) return quantile_of(written);
    if (is_witness(written)) return Witness{verdict_column(written.text == "EXISTS")};
    if (is_complement_of_probability(written)) return Estimate{mean_of(verdict_column(false))};
    return Estimate{resolve_number(written, *this)};
  }

  [[nodiscard]] std::optional<Expr> find(const Expression& use) const override {
    if (is_bare(use, "PROB")) return mean_of(verdict_column(true));
    if (applies(use, "PROB")) return share_of_location(use);
    if (is_expectation(use)) {
      const Range declared = declared_range(use);
      return Expr::leaf(use.text == "VAR" ? Op::variance : Op::mean, Type::real,
                        samples_.column_of(use.operands[0], declared));
    }
    if (is_histogram(use) || applies(use, "HYPOTHESIS") || applies(use, "QUANTILE") ||
        is_witness(use)) {
      throw Error(use.span, fmt::format("{} must be a whole formula, not a part of one", use.text));
    }
    if (is_path_operator(use)) {
      throw Error(use.span, "this is a value of one path; put it inside E[...] or VAR[...]");
    }
    std::optional<Expr> meaning = inner_.find(use);
    if (meaning && !meaning->is_constant()) {
      throw Error(
          use.span,
          fmt::format("'{0}' changes along a path; write, for example, E[last({0})]", use.text));
    }
    return meaning;
  }

  [[nodiscard]] std::vector<std::string> names() const override {
    std::vector<std::string> all = inner_.names();
    all.insert(all.end(), {"PROB", "EXISTS", "NOTALLS"});
    return all;
  }

  [[nodiscard]] std::vector<std::string> functions() const override {
    return {"AVG", "VAR", "PROB", "PDF", "CDF", "QUANTILE", "HYPOTHESIS"};
  }

 private:
  [[nodiscard]] std::size_t verdict_column(bool accepted) const {
    return samples_.column_of(accepted ? is_accepted() : !is_accepted(), Expr());
  }

  [[nodiscard]] Expr share_of_location(const Expression& call) const {
    require_operands(call, 1);
    const Expression& name = call.operands[0];
    if (!name.is_name()) throw Error(name.span, "expected the name of a location");
    const std::vector<Location>& locations = monitor_.locations;
    const auto location = std::ranges::find(locations, name.text, &Location::name);
    if (location == locations.end()) {
      throw Error(name.span, fmt::format("unknown location '{}'{}", name.text,
                                         suggestion_for(name.text, locations, &Location::name)));
    }
    if (!location->final) {
      loading_.warnings.add(
          name.span, fmt::format("'{}' is not final, so no accepted path ends there", name.text));
    }
    const Expr number = Expr::integer(static_cast<std::int32_t>(location - locations.begin()));
    return mean_of(
        samples_.column_of(equal(Expr::leaf(Op::location, Type::integer), number), is_accepted()));
  }

  /// PDF(Y, step, low, high)
  [[nodiscard]] Histogram histogram_of(const Expression& call) const {
    require_operands(call, 4);
    const std::vector<Expression>& arguments = call.operands;
    const Histogram histogram{.column = samples_.column_of(arguments[0]),
                              .low = resolve_constant(arguments[2], inner_, "a bound"),
                              .high = resolve_constant(arguments[3], inner_, "a bound"),
                              .step = resolve_constant(arguments[1], inner_, "the step"),
                              .cumulative = call.text == "CDF"};
    if (histogram.step <= 0 || histogram.high <= histogram.low) {
      throw Error(call.span,
                  fmt::format("{}(Y, step, low, high) needs step > 0 and low < high", call.text));
    }
    const std::int64_t most = loading_.limits.unfolded_transitions;
    if ((histogram.high - histogram.low) / histogram.step > static_cast<double>(most)) {
      throw Error(call.span,
                  fmt::format("this has more than {} bins; --max-unfolded raises the limit", most));
    }
    return histogram;
  }

  /// E[Y] or E[Y, low, high]
  [[nodiscard]] Range declared_range(const Expression& use) const {
    if (use.operands.size() != 3) {
      require_operands(use, 1);
      return {};
    }
    const Range range{resolve_constant(use.operands[1], inner_, "a bound"),
                      resolve_constant(use.operands[2], inner_, "a bound")};
    if (range.low >= range.high) {
      throw Error(use.span, fmt::format("{}[Y, low, high] needs low < high", use.text));
    }
    return range;
  }

  /// QUANTILE(Y, q)
  [[nodiscard]] Quantile quantile_of(const Expression& call) const {
    require_operands(call, 2);
    const double share = resolve_constant(call.operands[1], inner_, "the share");
    if (share <= 0 || share >= 1) {
      throw Error(
          call.operands[1].span,
          fmt::format(
              "QUANTILE(Y, q) needs 0 < q < 1, as 0.99 for the 99th percentile, but q is {}",
              share));
    }
    return {samples_.column_of(call.operands[0]), share};
  }

  /// HYPOTHESIS(p, d)
  [[nodiscard]] Threshold hypothesis_of(const Expression& call) const {
    require_operands(call, 2);
    const double bound = resolve_constant(call.operands[0], inner_, "the probability");
    const double margin = resolve_constant(call.operands[1], inner_, "the margin");
    if (margin <= 0 || margin > std::min(bound, 1 - bound) + rounding_tolerance) {
      throw Error(call.span, "HYPOTHESIS(p, d) needs d > 0, with p - d and p + d in [0, 1]");
    }
    return {verdict_column(true), Op::greater_equal, bound, margin};
  }

  const Monitor& monitor_;
  const parsers::Scope& inner_;
  Samples& samples_;
  Loading& loading_;
};

/// Sets the samples and the formulas of the query, and the statistics of the automaton.
void lower_formulas(lha::Automaton& automaton, const Model& model, Loading& loading, Query& query) {
  const lha::ModelNames names(model);
  const lha::AutomatonScope inner(names, automaton, lha::AutomatonScope::Sees::variables_too);
  Samples samples(automaton, model, inner);
  const FormulaScope scope(automaton.monitor, inner, samples, loading);
  for (const auto& [name, value] : automaton.formulas) {
    const std::string text = value.span.source ? text_of(value.span) : name;
    query.formulas.push_back({name, text, scope.question_of(value), value.span});
  }
  query.samples = samples.all();
}

}  // namespace

Query make_query(lha::Automaton automaton, const Model& model, const std::vector<SourcePtr>& more,
                 Loading& loading) {
  for (const SourcePtr& source : more) {
    for (parsers::FormulaSyntax& formula : parsers::parse_formulas(source, loading.limits)) {
      automaton.formulas.push_back(std::move(formula));
    }
  }
  Query query{.tallies = std::move(automaton.tallies), .windows = automaton.windows};
  query.formulas.resize(automaton.tally_rows.size());
  if (!automaton.formulas.empty()) lower_formulas(automaton, model, loading, query);
  query.monitors.push_back(std::move(automaton.monitor));

  // The columns of the tallies follow the samples, so they are known only now.
  for (std::size_t i = 0; i < automaton.tally_rows.size(); ++i) {
    const lha::TallyRow& row = automaton.tally_rows[i];
    std::vector<Expr> means;
    means.reserve(row.windows);
    for (std::size_t window = 0; window < row.windows; ++window) {
      means.push_back(mean_of(query.tally_column(row.first_window + window, row.tally)));
    }
    query.formulas[i] = {row.name, row.name, Estimate{Expr::make(Op::add, std::move(means))}};
  }
  return query;
}

}  // namespace cosmos::hasl
