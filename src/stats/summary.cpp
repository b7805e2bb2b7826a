#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cosmos::stats {
namespace {

Moments moments_of_sum(const std::vector<WeightedColumn>& terms, const Rows& rows) {
  std::vector<double> sums(rows.size);
  for (const WeightedColumn& term : terms) {
    const std::span<const double> values = rows.column(term.column);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += term.weight * values[i];
  }
  const std::span<const double> witness = rows.column(terms.front().column);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = is_counted(witness[i]) ? sums[i] : witness[i];
  }
  return Moments::of(sums, rows.first_path);
}

void list_values(std::span<const double> values, std::uint64_t first_path, ValueList& list) {
  list.values.resize(values.size());
  list.first_nan = no_path;
  std::size_t size = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_number = !std::isnan(values[i]);
    list.values[size] = values[i];
    size += is_number ? 1 : 0;
    if (is_counted(values[i]) != is_number)
      list.first_nan = std::min(list.first_nan, first_path + i);
  }
  list.values.resize(size);
}

template <class Accumulator>
void merge_each(std::vector<Accumulator>& totals, const std::vector<Accumulator>& batch) {
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i].merge(batch[i]);
}

}  // namespace

std::size_t Layout::Columns::add(std::size_t column) {
  if (column >= rank_of_column.size()) rank_of_column.resize(column + 1);
  if (rank_of_column[column] == 0) {
    by_position.push_back(static_cast<std::uint32_t>(column));
    rank_of_column[column] = static_cast<std::uint32_t>(size());
  }
  return rank_of_column[column] - 1;
}

std::size_t Layout::add_share(std::size_t column) { return shares_.add(column); }
std::size_t Layout::add_moments(std::size_t column) { return series_.add(column); }
std::size_t Layout::add_list(std::size_t column) { return lists_.add(column); }

std::size_t Layout::add_sum(std::vector<WeightedColumn> terms) {
  sums_[series_.size()] = std::move(terms);
  series_.by_position.push_back(0);
  return series_.size() - 1;
}

std::size_t Layout::add_pair(std::size_t first, std::size_t second, bool with_squares) {
  const auto [entry, is_new] =
      position_of_pair_.try_emplace({first, second, with_squares}, pairs_.size());
  if (is_new) pairs_.push_back(entry->first);
  return entry->second;
}

std::size_t Layout::add_histogram(const Binning& binning) {
  histograms_.push_back(binning);
  return histograms_.size() - 1;
}

std::size_t Layout::bytes() const {
  constexpr std::size_t bytes_of_list = std::size_t{128} << 10U;
  return sizeof(Summary) + shares_.size() * sizeof(Share) + series_.size() * sizeof(Moments) +
         pairs_.size() * sizeof(CoMoments) + histograms_.size() * sizeof(BinCounts) +
         lists_.size() * bytes_of_list;
}

void Summary::fold(const Layout& layout, const Rows& rows) {
  paths = rows.size;
  shares.resize(layout.shares_.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] = Share::of(rows.column(layout.shares_[i]));
  }
  moments.resize(layout.series_.size());
  for (std::size_t i = 0; i < moments.size(); ++i) {
    const auto sum = layout.sums_.find(i);
    moments[i] = sum == layout.sums_.end()
                     ? Moments::of(rows.column(layout.series_[i]), rows.first_path)
                     : moments_of_sum(sum->second, rows);
  }
  pairs.resize(layout.pairs_.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [first, second, with_squares] = layout.pairs_[i];
    pairs[i] = CoMoments::of(rows.column(first), rows.column(second), with_squares);
  }
  histograms.resize(layout.histograms_.size());
  for (std::size_t i = 0; i < histograms.size(); ++i) {
    const Binning& binning = layout.histograms_[i];
    histograms[i].fold(binning, rows.column(binning.histogram().column), rows.first_path);
  }
  lists.resize(layout.lists_.size());
  for (std::size_t i = 0; i < lists.size(); ++i) {
    list_values(rows.column(layout.lists_[i]), rows.first_path, lists[i]);
  }
}

void Summary::merge(const Summary& batch) {
  paths += batch.paths;
  firings += batch.firings;
  for (std::size_t i = 0; i < accepted.size(); ++i) accepted[i] += batch.accepted[i];
  merge_each(shares, batch.shares);
  merge_each(moments, batch.moments);
  merge_each(pairs, batch.pairs);
  merge_each(histograms, batch.histograms);
}

}  // namespace cosmos::stats
