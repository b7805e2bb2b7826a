// The distribution of a uniformised chain, step by step. States with next to no mass are dropped,
// and what they held is counted (Didier, Henzinger, Mateescu and Wolf 2009), so a step costs only
// as much as the states that matter.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "exact/numeric/elimination.hpp"
#include "exact/numeric/uniformisation.hpp"

namespace cosmos::exact {

class Flow {
 public:
  /// Starts uniformly in `start`. The chain and `uniform` must outlive this.
  Flow(const Chain& chain, const Uniformisation& uniform, std::span<const StateId> start,
       double least_mass, const Settings& settings);

  void step();

  /// If a step multiplies the mass of every state by a factor within `growth`, so does each later
  /// one, since steps are linear and subtract nothing (Collatz 1942).
  struct Trend {
    Bounds growth;
    double dropped = 0;  ///< By the next step. It grows like the rest.
  };
  /// Takes a step. Gives nothing if other states than before now have mass enough to be kept.
  std::optional<Trend> step_for_trend();
  /// What rounding adds to the relative width of a growth.
  [[nodiscard]] double least_spread() const { return 2 * step_error_; }

  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  /// The mass of the states from `begin()` on; the others have none. A stopped state holds only
  /// what has just arrived.
  [[nodiscard]] std::span<const double> mass() const {
    return std::span(mass_).subspan(begin_, end_ - begin_);
  }
  [[nodiscard]] StateId begin() const { return begin_; }
  [[nodiscard]] bool is_over() const { return begin_ == end_; }
  /// All that was dropped so far.
  [[nodiscard]] double lost() const { return lost_; }
  /// Relative, of the mass and of what was lost.
  [[nodiscard]] double error() const { return step_error_ * static_cast<double>(steps_ + 1); }

 private:
  /// An instant state. One in a loop has shortcuts in place of its row, which form no cycle.
  struct Passage {
    StateId state = 0;
    std::uint32_t shortcuts = 0;
  };
  struct Shortcut {
    StateId target = 0;
    double chance = 0;
  };

  void find_passages(const Settings& settings);
  void add_loop(std::span<const StateId> states, Elimination& elimination,
                const Settings& settings);
  void find_step_error();
  void add(StateId state, double mass);
  void pass_instants();

  const Chain& chain_;
  const Uniformisation& uniform_;
  double least_mass_;
  std::vector<Passage> passages_;   ///< In reverse topological order.
  std::deque<Shortcut> shortcuts_;  ///< Those of one passage after another.
  double loop_error_ = 0;           ///< Of the eliminations that one step may pass.
  std::vector<double> mass_;
  std::vector<double> previous_;
  StateId begin_ = no_state;
  StateId end_ = 0;
  std::uint64_t steps_ = 0;
  double lost_ = 0;
  double step_error_ = 0;
};

}  // namespace cosmos::exact
