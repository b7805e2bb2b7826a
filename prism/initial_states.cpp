// Conjuncts that share no variable are solved apart. Each such factor is solved by halving the
// widest range, and dropping the boxes in which interval arithmetic shows it to be false. Boxes
// that leave the same condition to solve share their answer, as in a decision diagram.
#include "prism/initial_states.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <unordered_map>
#include <utility>

#include "core/diagnostic.hpp"
#include "core/linear.hpp"
#include "core/range.hpp"
#include "prism/restore.hpp"

namespace cosmos::prism {
namespace {

struct Factor {
  std::vector<VariableId> variables;
  std::vector<Expr> conditions;
};

Error no_initial_state(const Span& span) { return {span, "no state satisfies this predicate"}; }

std::map<std::size_t, Factor> factors_of(const Expr& predicate, std::size_t variable_count,
                                         const Span& span) {
  boost::disjoint_sets_with_storage<> linked(variable_count);
  std::vector<std::pair<std::size_t, Expr>> anchored;
  for (const Expr& condition : conjuncts(predicate)) {
    const std::vector<std::size_t> read = indices_of(Op::variable, condition);
    if (read.empty()) {
      constant_value(condition);
      throw no_initial_state(span);
    }
    for (const std::size_t variable : read) linked.union_set(read.front(), variable);
    anchored.emplace_back(read.front(), condition);
  }
  std::map<std::size_t, Factor> factors;
  for (std::size_t id = 0; id < variable_count; ++id) {
    factors[linked.find_set(id)].variables.push_back(static_cast<VariableId>(id));
  }
  for (const auto& [anchor, condition] : anchored) {
    factors[linked.find_set(anchor)].conditions.push_back(condition);
  }
  return factors;
}

/// What all the factors of a predicate have used of the limit.
class Effort {
 public:
  Effort(Span span, const Limits& limits)
      : span_(std::move(span)), limit_(static_cast<double>(limits.unfolded_transitions)) {}

  /// Enough to fix a variable, so that a long conjunction never runs out.
  void allow_one_factor() { terms_ -= 1000; }
  void evaluate(double terms) { require(terms_ += terms, 2 * limit_, "terms to evaluate"); }
  void list(double values) { require(values_ += values, 10 * limit_, "values to list"); }
  void count(double valuations) const { require(valuations, limit_, "valuations"); }

 private:
  void require(double amount, double most, const char* things) const {
    if (amount <= most) return;
    throw Error(span_, fmt::format("the variables that this predicate ties together have more than "
                                   "{:.0f} {}; --max-unfolded raises the limit",
                                   most, things));
  }

  Span span_;
  double limit_;
  double terms_ = 0;
  double values_ = 0;
};

/// Solves one factor. Counting comes before listing, so a set past the limit takes no memory.
class BoxSearch {
 public:
  BoxSearch(const std::vector<Variable>& variables, const Factor& factor, Effort& effort)
      : effort_(effort), variables_(factor.variables) {
    for (const VariableId id : variables_) {
      box_.push_back(
          {static_cast<double>(variables[id].low), static_cast<double>(variables[id].high)});
    }
    const Expr whole = Expr::make(Op::logical_and, factor.conditions);
    terms_ = static_cast<double>(box_.size());
    visit(whole, [&](const Expr& part) { terms_ += static_cast<double>(part.operands().size()); });
    effort.allow_one_factor();
    root_ = search(whole);
  }

  [[nodiscard]] bool has_solution() const { return root_ != nullptr; }

  /// One solution after another.
  std::vector<std::int32_t> solutions() {
    effort_.list(count_of(root_) * static_cast<double>(box_.size()));
    std::vector<std::int32_t> rows;
    rows.reserve(static_cast<std::size_t>(count_of(root_)) * box_.size());
    list(root_, rows);
    return rows;
  }

 private:
  /// The solutions in a box, or null for none. With no half, the whole box solves the factor.
  struct Node {
    double count = 0;
    std::size_t halved = 0;
    std::array<const Node*, 2> halves{};
  };

  /// Boxes that differ only in values that no longer matter have the same solutions.
  struct Question {
    Expr open;
    std::vector<double> bounds;

    bool operator==(const Question&) const = default;
  };

  struct QuestionHash {
    std::size_t operator()(const Question& question) const {
      std::size_t hash = question.open.hash();
      boost::hash_range(hash, question.bounds.begin(), question.bounds.end());
      return hash;
    }
  };

  static constexpr std::size_t most_remembered = 50'000;

  static double count_of(const Node* node) { return node == nullptr ? 0 : node->count; }

  static Range half_of(Range whole, std::size_t side) {
    const double middle = std::floor((whole.low + whole.high) / 2);
    return side == 0 ? Range{whole.low, middle} : Range{middle + 1, whole.high};
  }

  [[nodiscard]] Range range_of_leaf(const Expr& leaf) const {
    return box_[std::ranges::lower_bound(variables_, leaf.index()) - variables_.begin()];
  }

  /// `open` is what is left of the factor, given the variables that have one value in the box.
  const Node* search(const Expr& open) {
    effort_.evaluate(terms_);
    const Range truth = sure_range_of(open, [&](const Expr& leaf) { return range_of_leaf(leaf); });
    if (truth.high == 0) return nullptr;
    if (truth.low == 1) return take_box();
    const auto widest =
        std::ranges::max_element(box_, {}, [](Range range) { return range.high - range.low; });
    if (widest->low == widest->high) {
      return constant_value(fixed(open)) != 0 ? take_box() : nullptr;
    }
    Node node{.halved = static_cast<std::size_t>(widest - box_.begin())};
    for (const std::size_t side : {0, 1}) {
      const Restore narrowed(*widest, half_of(*widest, side));
      node.halves[side] =
          widest->low == widest->high ? recall_or_search(fixed(open)) : search(open);
      node.count += count_of(node.halves[side]);
    }
    return node.count == 0 ? nullptr : keep(node);
  }

  const Node* recall_or_search(const Expr& open) {
    if (open.is_constant()) return search(open);
    Question question{open, {}};
    for (const auto [low, high] : box_) {
      question.bounds.insert(question.bounds.end(), {low < high ? low : 0, low < high ? high : 0});
    }
    if (const auto known = answers_.find(question); known != answers_.end()) return known->second;
    const Node* answer = search(open);
    if (answers_.size() < most_remembered) answers_.emplace(std::move(question), answer);
    return answer;
  }

  [[nodiscard]] Expr fixed(const Expr& expr) const {
    return substitute(expr, [&](const Expr& part) -> std::optional<Expr> {
      if (part.op() != Op::variable) return std::nullopt;
      const Range range = range_of_leaf(part);
      if (range.low != range.high) return std::nullopt;
      if (part.type() == Type::boolean) return Expr::boolean(range.low != 0);
      return Expr::integer(static_cast<std::int32_t>(range.low));
    });
  }

  const Node* take_box() {
    double volume = 1;
    for (const auto [low, high] : box_) volume *= high - low + 1;
    return keep({.count = volume});
  }

  const Node* keep(const Node& node) {
    effort_.count(node.count);
    return &nodes_.emplace_back(node);
  }

  void list(const Node* node, std::vector<std::int32_t>& rows) {
    if (node == nullptr) return;
    if (node->halves[0] == nullptr && node->halves[1] == nullptr) {
      return list_box(static_cast<std::int64_t>(node->count), rows);
    }
    for (const std::size_t side : {0, 1}) {
      const Restore narrowed(box_[node->halved], half_of(box_[node->halved], side));
      list(node->halves[side], rows);
    }
  }

  void list_box(std::int64_t volume, std::vector<std::int32_t>& rows) const {
    for (std::int64_t row = 0; row < volume; ++row) {
      std::int64_t digits = row;
      for (const Range range : box_) {
        const auto low = static_cast<std::int64_t>(range.low);
        const std::int64_t size = static_cast<std::int64_t>(range.high) - low + 1;
        rows.push_back(static_cast<std::int32_t>(low + digits % size));
        digits /= size;
      }
    }
  }

  Effort& effort_;
  double terms_ = 0;                   ///< The cost of looking at one box.
  std::vector<VariableId> variables_;  ///< Ascending.
  std::vector<Range> box_;             ///< In the same order.
  std::deque<Node> nodes_;
  std::unordered_map<Question, const Node*, QuestionHash> answers_;
  const Node* root_ = nullptr;
};

}  // namespace

std::vector<InitialChoice> solve_initial_states(std::vector<Variable>& variables,
                                                const Expr& predicate, const Span& span,
                                                const Limits& limits) {
  std::vector<InitialChoice> choices;
  Effort effort(span, limits);
  for (const auto& [root, factor] : factors_of(predicate, variables.size(), span)) {
    if (factor.conditions.empty()) {
      Variable& free = variables[root];
      if (free.low == std::numeric_limits<std::int32_t>::min()) {
        throw Error(span, fmt::format("this predicate must bound the variable '{}'", free.name));
      }
      free.initial = free.low;
      if (free.low < free.high) choices.push_back({.variables = factor.variables});
      continue;
    }
    std::vector<std::int32_t> rows = BoxSearch(variables, factor, effort).solutions();
    if (rows.empty()) throw no_initial_state(span);
    for (std::size_t i = 0; i < factor.variables.size(); ++i) {
      variables[factor.variables[i]].initial = rows[i];
    }
    if (rows.size() > factor.variables.size())
      choices.push_back({factor.variables, std::move(rows)});
  }
  return choices;
}

bool may_hold(const std::vector<Variable>& variables, const Expr& predicate) {
  const std::vector<std::size_t> read = indices_of(Op::variable, predicate);
  if (read.empty()) return !predicate.is(0);
  Effort quick({}, {.unfolded_transitions = 100'000});
  try {
    return BoxSearch(variables, {{read.begin(), read.end()}, {predicate}}, quick).has_solution();
  } catch (const Error&) {
    return true;
  }
}

}  // namespace cosmos::prism
