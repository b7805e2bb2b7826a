#include "exact/logic/result_bounds.hpp"

#include <cmath>

namespace cosmos::exact {

void set_bounds(const Bounds& bounds, Result& result) {
  result.low = bounds.low;
  result.high = bounds.high;
  if (bounds.is_point() || std::isfinite(bounds.high - bounds.low))
    result.value = bounds.estimate();
}

void note_imprecision(Result& result) {
  const Bounds bounds{result.low, result.high};
  if (bounds.relative_width() > 0.01) result.value.reset();
  const bool cancels = bounds.low < 0 && bounds.high > 0 && bounds.high - bounds.low < 1e-9;
  if (cancels) result.value = 0;
  result.notes.emplace_back(
      bounds.low > 1e300 ? "the value is too large for floating point"
                         : "the precision was not reached: rounding, or a bound that is undecided, "
                           "allows no narrower interval");
}

}  // namespace cosmos::exact
