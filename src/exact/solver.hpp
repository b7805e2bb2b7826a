// The operators of PCTL and CSL on a sparse chain, once their operands are known as sets.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/property.hpp"
#include "exact/numeric/budget.hpp"
#include "exact/numeric/gains.hpp"
#include "exact/numeric/long_run.hpp"
#include "exact/numeric/transient.hpp"
#include "exact/question.hpp"

namespace cosmos::exact {

/// Each function throws Refusal for what it does not support.
class Solver {
 public:
  /// The chain and the settings must outlive this. `has_many_rewards` is as for LongRun.
  Solver(const Chain& chain, const Settings& settings, bool has_many_rewards = false)
      : chain_(chain),
        settings_(settings),
        has_many_rewards_(has_many_rewards),
        transient_(chain, settings) {}

  [[nodiscard]] bool has_choices() const { return chain_.rows() > chain_.states(); }

  Values next(const Path& path, const Question& question);
  /// In continuous time, the first firing must also fall in the window. A deadlock has none.
  Values next(const Path& path, const TimeBound& window, const StateSet& deadlocks,
              const Question& question);
  Values until(Path path, const TimeBound& window, const Question& question);
  Values until(Path path, const Budget& budget, const Question& question);

  /// Infinite where the goal may be missed.
  Values reward_to_reach(Rewards rewards, const StateSet& goal, const Question& question);
  /// Earned before `stop`, or for ever.
  Values total_reward(Rewards rewards, const StateSet& stop, const Question& question);
  Values cumulative_reward(Rewards rewards, double time, const Question& question);
  Values instantaneous_reward(Rewards rewards, double time, const Question& question);
  Values long_run_reward(Rewards rewards, const Question& question);

  /// The optimal values in an MDP, and for each state a row that attains them.
  struct Strategy {
    Values values;
    std::vector<RowId> rows;
  };
  // Of an until with no bound, and of a reward to reach. Both require that all states are wanted.
  Strategy strategy(Path path, const Question& question);
  Strategy strategy(const Rewards& rewards, const StateSet& goal, const Question& question);

 private:
  using Split = std::vector<double> (*)(const Chain&, const Rewards&, Sign);
  using Measure = std::function<Values(std::vector<double> part, const Question&)>;

  Values unbounded(Problem problem, std::vector<Bounds> values, const Question& question,
                   std::vector<RowId>* rows = nullptr);
  [[nodiscard]] Problem problem_of(const Path& path, const Question& question) const;
  [[nodiscard]] Problem problem_of(std::span<const double> gains, const StateSet& goal,
                                   const Question& question) const;
  Values bounded(Horizon horizon, double time, const Question& question);
  Values from_now(const Path& path, double length, const Question& question);
  [[nodiscard]] Values difference(Rewards rewards, Split split, const Question& question,
                                  const Measure& measure) const;
  void make_room();

  const Chain& chain_;
  const Settings& settings_;
  bool has_many_rewards_;
  Transient transient_;
  std::optional<LongRun> long_run_;
};

}  // namespace cosmos::exact
