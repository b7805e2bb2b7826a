// What the HTML report shows besides the results. It is gathered only if asked for.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/result.hpp"
#include "report/table.hpp"

namespace cosmos::report {

using Constants = std::vector<std::pair<std::string, double>>;

/// A model or an automaton.
struct Portrait {
  std::string title;
  std::string size;                 ///< "6 places, 5 transitions and 22 arcs".
  std::vector<std::string> graphs;  ///< For Graphviz; none if there is no drawing.
  bool too_large = false;           ///< Why there is none.
  std::vector<Table> tables;        ///< In place of the drawing.
  Constants constants;
};

/// Drawings with more nodes or edges are of no use to a reader.
inline constexpr std::size_t most_drawn_nodes = 120;
inline constexpr std::size_t most_drawn_edges = 250;

/// One quantity along a path.
struct Track {
  struct Point {
    double time = 0;
    double value = 0;
  };
  std::string name;
  std::vector<Point> points;
  bool flows = false;               ///< It is linear between points, rather than constant.
  std::vector<std::string> levels;  ///< If any, what the values from 0 on are called.
};

/// The start of path 0.
struct SamplePath {
  std::vector<Track> tracks;
  std::size_t tracks_left_out = 0;  ///< Variables of the model that changed, but less often.
  std::uint64_t firings = 0;
  bool is_whole = true;
  bool discrete_time = false;
};

/// What one formula's result was, as the paths came in.
using Convergence = std::vector<Result>;

}  // namespace cosmos::report
