// Answers the formulas of a query from batches of paths, and says when to stop. It knows nothing of
// where the paths come from.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/query.hpp"
#include "core/result.hpp"
#include "stats/goal.hpp"
#include "stats/precision.hpp"
#include "stats/rule.hpp"
#include "stats/summary.hpp"

namespace cosmos::stats {

class Estimator {
 public:
  /// The query must outlive the estimator. Throws Error if the precision cannot be had.
  Estimator(const Query& query, const Precision& precision, const PathBounds& bounds = {});

  /// What each batch must be folded by. It never changes, so any thread may read it.
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Goal& goal() const { return goal_; }
  [[nodiscard]] const Summary& total() const { return total_; }

  /// The first path after `path` at which a batch must end. Any thread may ask.
  [[nodiscard]] std::uint64_t next_boundary(std::uint64_t path) const;
  /// The most paths that the run can take.
  [[nodiscard]] std::uint64_t most_paths() const;

  /// Takes the next batch. To keep the level, where batches end must not depend on their values.
  void absorb(const Summary& batch);
  /// Ends the run for a cause from outside, unless it has ended.
  void stop(Stop cause);
  [[nodiscard]] Stop stopped() const { return stopped_; }

  /// The widest interval, and the paths in all that the run is likely to take.
  [[nodiscard]] Forecast forecast() const;
  /// Final once the run has ended; until then, as if it ended here.
  const std::vector<Result>& results();
  /// The same for the first row of one formula, at the cost of that formula alone.
  const Result& result_of(std::size_t formula);
  [[nodiscard]] std::vector<Result> take_results() &&;

 private:
  /// The user's range for the values of `Summary::moments[series]`.
  struct Promise {
    std::size_t series = 0;
    Range range;
  };
  /// A formula that still takes paths.
  struct Open {
    std::unique_ptr<Rule> rule;
    std::size_t formula = 0;
    std::size_t first_row = 0;
    std::uint64_t due = 0;
    bool reachable = true;
    bool follows = rule->follows_batches();
  };

  void add_promises(std::size_t formula, const KnownRanges& ranges);
  /// Why the formula has no answer, or nothing.
  [[nodiscard]] std::string fault_of(const Open& open) const;
  void look();
  void look_at(Open& open);
  void report(const Open& open, Stop cause);
  [[nodiscard]] Result blank_result(std::size_t formula) const;

  const Query& query_;
  Goal goal_;
  std::uint64_t batch_;
  Layout layout_;
  Summary total_;
  std::vector<Open> open_;
  std::multimap<std::size_t, Promise> promises_;  ///< By formula.
  std::vector<Result> results_;
  std::uint64_t next_due_ = 0;
  bool any_met_width_ = false;
  Stop stopped_ = Stop::running;
};

}  // namespace cosmos::stats
