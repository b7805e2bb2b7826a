// Branch and prune: the guard is evaluated over intervals of colours, and a box of bindings is
// halved only while the verdict is open. `x = y` over n colours then takes O(n) steps, not n^2.
#include "gspn/bindings.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <unordered_map>

#include "core/linear.hpp"
#include "core/range.hpp"

namespace cosmos::gspn {

class Bindings::Search {
 public:
  Search(Bindings& result, const Expr& guard, const std::vector<BoundVariable>& variables,
         std::int64_t most)
      : result_(result), most_(static_cast<double>(most)) {
    for (const BoundVariable& variable : variables) box_.push_back({0, variable.colours - 1});
    std::unordered_map<Expr, std::size_t, ExprHash> numbers;
    visit(guard, [&](const Expr& part) {
      Step step{.expr = part};
      for (const Expr& operand : part.operands()) step.operands.push_back(numbers.at(operand));
      if (part.op() == Op::argument) {
        step.side = std::ranges::find(variables, part.index(), &BoundVariable::argument) -
                    variables.begin();
        sides_read_.push_back(step.side);
      }
      numbers[part] = steps_.size();
      ranges_.push_back(part.is_constant() ? Range{part.value(), part.value()} : Range{.low = 0});
      steps_.push_back(std::move(step));
    });
  }

  void explore() {
    // A guard can be open on very many boxes that hold no binding at all.
    constexpr double boxes_per_binding = 32;
    constexpr double usual_steps = 10;
    const double barren_boxes =
        most_ * std::min(1.0, usual_steps / static_cast<double>(steps_.size()));
    if (++boxes_seen_ > barren_boxes + boxes_per_binding * (result_.count_ + 100)) {
      result_.count_ = std::numeric_limits<double>::infinity();
    }
    if (result_.count_ > most_) return;
    const Range verdict = evaluate();
    if (verdict.high == 0) return;
    const auto length = [&](std::size_t side) { return box_[side].high - box_[side].low; };
    const auto longest = std::ranges::max_element(sides_read_, {}, length);
    if (verdict.low == 1 || longest == sides_read_.end() || length(*longest) == 0) {
      return keep(verdict.low == 1);
    }
    const Side whole = box_[*longest];
    const std::int32_t middle = std::midpoint(whole.low, whole.high);
    for (const Side half : {Side{whole.low, middle}, Side{middle + 1, whole.high}}) {
      box_[*longest] = half;
      explore();
    }
    box_[*longest] = whole;
  }

 private:
  /// The guard laid out flat, since `range_of` would hash it again for every box.
  struct Step {
    Expr expr;
    std::vector<std::size_t> operands;
    std::size_t side = 0;
  };

  Range evaluate() {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      if (!step.operands.empty()) {
        operands_.clear();
        for (const std::size_t operand : step.operands) operands_.push_back(ranges_[operand]);
        ranges_[i] = combine_ranges(step.expr, operands_);
      } else if (step.expr.op() == Op::argument) {
        const Side side = box_[step.side];
        ranges_[i] = {static_cast<double>(side.low), static_cast<double>(side.high)};
      }
    }
    return ranges_.back();
  }

  void keep(bool holds) {
    double volume = 1;
    for (const Side side : box_) volume *= side.high - side.low + 1;
    result_.count_ += volume;
    result_.all_hold_ = result_.all_hold_ && holds;
    result_.boxes_.insert(result_.boxes_.end(), box_.begin(), box_.end());
  }

  Bindings& result_;
  double most_;
  double boxes_seen_ = 0;
  std::vector<Side> box_;
  std::vector<std::size_t> sides_read_;
  std::vector<Step> steps_;
  std::vector<Range> ranges_;
  std::vector<Range> operands_;
};

Bindings::Bindings(const Expr& guard, const std::vector<BoundVariable>& variables,
                   std::int64_t most)
    : width_(variables.size()) {
  // What reads the marking alone would leave every box open.
  std::vector<Expr> parts = conjuncts(guard);
  all_hold_ = std::erase_if(parts, [](const Expr& part) {
                return part.contains(Op::variable) && !part.contains(Op::argument);
              }) == 0;
  Search(*this, Expr::make(Op::logical_and, std::move(parts)), variables, most).explore();
}

std::vector<std::int32_t> Bindings::rows() const {
  std::vector<std::int32_t> listed;
  std::vector<std::int32_t> row(width_);
  for (std::size_t start = 0; start < boxes_.size(); start += width_) {
    const std::span box(&boxes_[start], width_);
    std::ranges::transform(box, row.begin(), &Side::low);
    for (std::size_t turning = width_; turning > 0;) {
      listed.insert(listed.end(), row.begin(), row.end());
      for (turning = width_; turning > 0 && row[turning - 1] == box[turning - 1].high; --turning) {
        row[turning - 1] = box[turning - 1].low;
      }
      if (turning > 0) ++row[turning - 1];
    }
  }
  if (boxes_.size() <= width_) return listed;

  std::vector<std::span<const std::int32_t>> order;
  for (std::size_t i = 0; i < listed.size(); i += width_) order.emplace_back(&listed[i], width_);
  std::ranges::sort(order, std::ranges::lexicographical_compare);
  std::vector<std::int32_t> sorted;
  sorted.reserve(listed.size());
  for (const auto positions : order)
    sorted.insert(sorted.end(), positions.begin(), positions.end());
  return sorted;
}

}  // namespace cosmos::gspn
