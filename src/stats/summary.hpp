// All that the formulas of a query need to know about a stretch of paths.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "stats/bins.hpp"
#include "stats/moments.hpp"

namespace cosmos::stats {

/// The values of consecutive paths, one column after another.
struct Rows {
  std::uint64_t first_path = 0;
  std::size_t size = 0;
  std::size_t stride = 0;
  std::span<const double> values;

  [[nodiscard]] std::span<const double> column(std::size_t index) const {
    return values.subspan(index * stride, size);
  }
};

struct WeightedColumn {
  std::size_t column = 0;
  double weight = 1;
};

/// The values of one batch that count, in order.
struct ValueList {
  std::vector<double> values;
  std::uint64_t first_nan = no_path;

  template <class Archive, class Self>
  static void transfer(Archive& archive, Self& self) {
    archive(self.values, self.first_nan);
  }
};

/// Which accumulators a summary has. Each `add` returns a position in the summary's vector of that
/// kind, and the same one if asked again.
class Layout {
 public:
  std::size_t add_share(std::size_t column);
  std::size_t add_moments(std::size_t column);
  /// The moments of a weighted sum of columns that count on the same paths.
  std::size_t add_sum(std::vector<WeightedColumn> terms);
  std::size_t add_pair(std::size_t first, std::size_t second, bool with_squares);
  std::size_t add_histogram(const Binning& binning);
  std::size_t add_list(std::size_t column);

  /// Roughly what the summary of one batch takes.
  [[nodiscard]] std::size_t bytes() const;

 private:
  friend struct Summary;
  /// Columns in the order in which they were first asked for. A query may have 100,000.
  struct Columns {
    std::vector<std::uint32_t> by_position;
    std::vector<std::uint32_t> rank_of_column;  ///< Its position plus 1, or 0.

    std::size_t add(std::size_t column);
    [[nodiscard]] std::size_t size() const { return by_position.size(); }
    [[nodiscard]] std::size_t operator[](std::size_t i) const { return by_position[i]; }
  };
  using Pair = std::tuple<std::size_t, std::size_t, bool>;

  Columns shares_;
  Columns series_;
  /// By position among the series, the sums that stand in place of a column.
  std::map<std::size_t, std::vector<WeightedColumn>> sums_;
  std::vector<Pair> pairs_;
  std::vector<Binning> histograms_;
  Columns lists_;
  std::map<Pair, std::size_t> position_of_pair_;
};

struct Summary {
  std::uint64_t paths = 0;
  std::uint64_t firings = 0;
  std::vector<std::uint64_t> accepted;  ///< By monitor.
  std::vector<Share> shares;
  std::vector<Moments> moments;
  std::vector<CoMoments> pairs;
  std::vector<BinCounts> histograms;
  std::vector<ValueList> lists;  ///< Not merged.

  /// Becomes the summary of `rows`, but for `firings` and `accepted`, which the caller sets.
  void fold(const Layout& layout, const Rows& rows);
  /// Rounding depends on the order, so merge batches in the order of their paths.
  void merge(const Summary& batch);

  /// For the way between ranks. The binding fails to compile if a member is left out.
  template <class Archive, class Self>
  static void transfer(Archive& archive, Self& self) {
    auto& [a, b, c, d, e, f, g, h] = self;
    archive(a, b, c, d, e, f, g, h);
  }
};

}  // namespace cosmos::stats
