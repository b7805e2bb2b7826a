// State elimination that subtracts nothing (Grassmann, Taksar and Heyman 1985): a state is divided
// by the sum of what leaves it, never by one minus its loop. Its relative error therefore depends
// on the number of operations alone, however stiff the chain (O'Cinneide 1993).
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "exact/settings.hpp"

namespace cosmos::exact {

/// A graph of inner nodes, followed by exits. One object may serve many graphs, to spare memory
/// allocations.
class Elimination {
 public:
  using Real = long double;
  using Node = std::uint32_t;

  struct Budget {
    double work = 0;        ///< In multiplications.
    std::size_t edges = 0;  ///< Held at once.
  };
  enum class Outcome : std::uint8_t {
    done,
    over_budget,
    out_of_range,  ///< Paths stay so long that what underflowed or overflowed may count.
  };
  static constexpr Budget unlimited{1e300, ~std::size_t{0}};

  // The memory that it takes, with some to spare.
  static constexpr double bytes_of_node = 200;
  static constexpr double bytes_of_edge = 64;

  void reset(std::size_t inner, std::size_t exits);
  /// From an inner node. Parallel edges add up, and loops are ignored.
  void add_edge(Node from, Node to, double weight);

  /// Eliminates the inner nodes.
  Outcome run(const Budget& budget, const Settings& settings);

  /// Solves x(i) = (gain(i) + sum of weight(i, j) x(j)) / sum of weight(i, j). `values` holds the
  /// gains of the inner nodes and the values of the exits, none negative, and is given x. False if
  /// that is out of range.
  bool solve(std::span<Real> values) const;

  /// `mass` holds what starts in each node. Each exit is given all that ends in it, and each inner
  /// node its occupancy: the visits to it, divided by the weight that leaves it. The error holds
  /// only if `is_left_in_time`.
  void spread(std::span<Real> mass) const;

  /// Edges without a cycle that take all mass to the same exits. Those into a node come before
  /// those out of it.
  void for_each_shortcut(const std::function<void(Node from, Node to, double chance)>& visit) const;

  /// Whether paths leave too soon for any underflow to count.
  [[nodiscard]] bool is_left_in_time() const;

  /// A guess at the inner node with the greatest occupancy, however far out of range that is.
  [[nodiscard]] Node busiest() const;

  /// The relative error of each result, which also covers the rounding of the weights to doubles.
  [[nodiscard]] double error() const;
  [[nodiscard]] double work() const { return work_; }

 private:
  /// Packed, since padding would take as much memory as the node and half the weight.
  struct [[gnu::packed]] Edge {
    Real weight;
    Node node;
  };
  /// Its edges in `factors_`: the probabilities of leaving to the nodes that remained, and then the
  /// weights from them.
  struct Pivot {
    Real leaving;
    std::size_t begin;
    Node node;
    std::uint32_t successors;
    std::uint32_t predecessors;
  };

  void merge_parallel_edges();
  void eliminate(Node node);
  void bypass(Node from, const Pivot& pivot);
  Outcome run_cheapest_first(const Budget& budget, const Settings& settings);
  bool substitute(std::span<Real> values) const;
  [[nodiscard]] std::span<const Edge> successors(const Pivot& pivot) const;
  [[nodiscard]] std::span<const Edge> predecessors(const Pivot& pivot) const;

  std::size_t inner_ = 0;
  std::vector<std::vector<Edge>> out_;
  std::vector<std::vector<Node>> in_;  ///< May still name eliminated nodes.
  std::vector<std::uint32_t> in_degree_;
  std::vector<std::uint8_t> is_gone_;
  std::vector<std::uint32_t> slot_;  ///< By node: its place in the row in hand, from 1.
  std::vector<Pivot> pivots_;
  std::vector<Edge> factors_;
  std::size_t edges_ = 0;
  double work_ = 0;
  double roundings_ = 0;
  bool may_underflow_ = false;
};

}  // namespace cosmos::exact
