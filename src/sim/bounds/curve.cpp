// Both searches halve the duration until interval bounds prove a stretch harmless. Sampling alone,
// however adaptive, would miss a narrow spike.
#include "sim/bounds/curve.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "core/monitor.hpp"
#include "sim/bounds/curve_bounds.hpp"

namespace cosmos::sim {
namespace {

constexpr double undefined_value = std::numeric_limits<double>::quiet_NaN();
constexpr double curve_tolerance = 1e-10;
/// Of the whole integral, what one stretch may get wrong.
constexpr double stretch_tolerance = 1e-14;
/// Within this share of the duration around a pole, the integral is extrapolated.
constexpr double pole_margin = 0x1p-28;
constexpr long most_stretches = 4'000'000;

double middle_of(Range stretch) { return stretch.low + (stretch.high - stretch.low) / 2; }

/// Halves stretches of time, from left to right, within one budget.
class Bisection {
 public:
  explicit Bisection(double duration) : shortest_(duration * 0x1p-70) {}

  enum class Next : std::uint8_t { settled, split, fail };

  /// `examine` is told whether a stretch is too short to split. Returns false if it failed, or if
  /// the budget ran out.
  template <class Examine>
  bool cover(Range stretch, Examine examine) {
    if (++examined_ > most_stretches) return false;
    const double middle = middle_of(stretch);
    const bool is_last =
        middle <= stretch.low || middle >= stretch.high || stretch.high - stretch.low <= shortest_;
    const Next next = examine(stretch, is_last);
    if (next != Next::split || is_last) return next != Next::fail;
    return cover({stretch.low, middle}, examine) && cover({middle, stretch.high}, examine);
  }

 private:
  double shortest_;
  long examined_ = 0;
};
using Next = Bisection::Next;

/// Moves an end inwards if rounding took it out of the domain, as for sqrt(1 - x) up to x = 1.
double value_near_end(Line& line, double& end, double inwards) {
  const double origin = end;
  double value = line.at(end);
  for (double step = 0x1p-53; std::isnan(value) && step <= rounding_tolerance; step *= 2) {
    end = origin + step * inwards;
    value = line.at(end);
  }
  return value;
}

/// Branch and bound for the largest value of sign * y.
double extreme_of(Line line, double duration, double sign) {
  Range whole{0, duration};
  const double first = sign * value_near_end(line, whole.low, duration);
  const double last = sign * value_near_end(line, whole.high, -duration);
  if (std::isnan(first) || std::isnan(last)) return undefined_value;
  double best = std::max(first, last);
  double size = std::max(std::abs(first), std::abs(last));

  const auto examine = [&](Range stretch, bool is_last) {
    const auto [bounds, middle] = line.over(stretch.low, stretch.high);
    const bool is_pole = std::isinf(middle) && sign * middle > best;
    if (std::isnan(middle) || is_pole) return Next::fail;
    best = std::max(best, sign * middle);
    size = std::max(size, std::abs(middle));
    const double highest = std::max(sign * bounds.value.low, sign * bounds.value.high);
    if (is_last) {
      const bool is_inside =
          stretch.low > duration * pole_margin && stretch.high < duration * (1 - pole_margin);
      return std::isinf(highest) && is_inside ? Next::fail : Next::settled;
    }
    if (!bounds.defined) return Next::split;
    const double scale = std::max(std::abs(best), size > 0 ? std::min(size, 1.0) : 1);
    if (highest <= best + curve_tolerance * scale) return Next::settled;
    if (bounds.smoothness == Smoothness::jumps || (bounds.slope.low < 0 && bounds.slope.high > 0)) {
      return Next::split;
    }
    // The better end was seen already, but rounding may have hidden a jump exactly there.
    const double inset = std::min(duration * 0x1p-40, (stretch.high - stretch.low) / 2);
    const bool rises = sign * (bounds.slope.low + bounds.slope.high) > 0;
    best = std::max(best, sign * line.at(rises ? stretch.high - inset : stretch.low + inset));
    return Next::settled;
  };
  if (duration > 0 && !Bisection(duration).cover(whole, examine)) return undefined_value;
  return sign * best;
}

class Integrator {
 public:
  Integrator(Line& line, double duration)
      : line_(line), duration_(duration), bisection_(duration) {}

  double integral() {
    Range whole{0, duration_};
    if (add_if_settled(whole, false) == Next::settled) return sum_;
    if (std::isnan(value_near_end(line_, whole.low, duration_)) ||
        std::isnan(value_near_end(line_, whole.high, -duration_))) {
      return undefined_value;
    }
    double from = whole.low;
    for (const double pole : find_poles(whole)) {
      const double margin = duration_ * pole_margin;
      const double before = std::min(margin, pole - from);
      const double after = std::min(margin, whole.high - pole);
      add_between(from, pole - before);
      sum_ += beside_pole(pole, -before) + beside_pole(pole, after);
      from = pole + after;
    }
    add_between(from, whole.high);
    return std::isfinite(sum_) ? sum_ : undefined_value;
  }

 private:
  std::vector<double> find_poles(Range whole) {
    std::vector<double> poles;
    const auto examine = [&](Range stretch, bool is_last) {
      if (!poles.empty() && stretch.high <= poles.back() + duration_ * pole_margin) {
        return Next::settled;
      }
      const auto [bounds, middle] = line_.over(stretch.low, stretch.high);
      if (std::isfinite(bounds.value.high - bounds.value.low)) return Next::settled;
      if (std::isnan(middle) && std::isnan(line_.at(stretch.low)) &&
          std::isnan(line_.at(stretch.high)) && !is_last) {
        return Next::fail;
      }
      if (is_last) poles.push_back(stretch.low == whole.low ? stretch.low : stretch.high);
      return Next::split;
    };
    if (!bisection_.cover(whole, examine)) sum_ = undefined_value;
    return poles;
  }

  /// Between `pole` and `pole + reach`, taking y as c + k u^-a at a distance u from the pole.
  double beside_pole(double pole, double reach) {
    if (std::abs(reach) <= duration_ * rounding_tolerance) return 0;
    const double far = line_.at(pole + reach);
    const double near = line_.at(pole + reach / 2);
    const double growth = (line_.at(pole + reach / 4) - near) / (near - far);
    const double a = std::log2(growth);
    if (std::abs(near - far) <= curve_tolerance * std::abs(far) || growth <= 0) {
      return far * std::abs(reach);
    }
    if (!(a < 1 - 1e-4)) return undefined_value;
    const double per_octave = growth == 1 ? 1 / std::numbers::ln2 : a / (growth - 1);
    return (far + (near - far) * per_octave / (1 - a)) * std::abs(reach);
  }

  void add_between(double from, double to) {
    const auto examine = [&](Range stretch, bool is_last) {
      return add_if_settled(stretch, is_last);
    };
    if (from < to && !std::isnan(sum_) && !bisection_.cover({from, to}, examine)) {
      sum_ = undefined_value;
    }
  }

  Next add_if_settled(Range stretch, bool is_last) {
    const auto [bounds, middle] = line_.over(stretch.low, stretch.high);
    if (!std::isfinite(middle)) return Next::fail;
    const double length = stretch.high - stretch.low;
    const double negligible = stretch_tolerance * std::max(size_, std::min(duration_, 1.0) / 100);
    const bool is_gentle = bounds.defined && bounds.smoothness == Smoothness::gentle;
    if (is_last || (is_gentle && bounds.slope.low == bounds.slope.high) ||
        (bounds.defined && (bounds.value.high - bounds.value.low) * length <= negligible)) {
      return add(middle * length, std::abs(middle) * length);
    }
    if (!is_gentle) return Next::split;

    const double radius = length / 2;
    const auto scaled = [&](double u) {
      return line_.at(middle_of(stretch) + radius * u) * radius;
    };
    double error = 0;
    double size = 0;
    const double area = boost::math::quadrature::gauss_kronrod<double, 15>::integrate(
        scaled, -1, 1, 0, 0, &error, &size);
    if (!std::isfinite(area)) return Next::fail;
    return error <= std::max(curve_tolerance * size, negligible) ? add(area, size) : Next::split;
  }

  Next add(double area, double size) {
    sum_ += area;
    size_ += size;
    return Next::settled;
  }

  Line& line_;
  double duration_;
  Bisection bisection_;
  double sum_ = 0;
  double size_ = 0;  ///< The integral of |y| so far.
};

}  // namespace

double Curve::integral(std::span<const double> start, std::span<const double> slope,
                       double duration) const {
  if (duration == 0) return 0;
  Line line(tape_, start, slope);
  return Integrator(line, duration).integral();
}

double Curve::maximum(std::span<const double> start, std::span<const double> slope,
                      double duration) const {
  return extreme_of({tape_, start, slope}, duration, 1);
}

double Curve::minimum(std::span<const double> start, std::span<const double> slope,
                      double duration) const {
  return extreme_of({tape_, start, slope}, duration, -1);
}

}  // namespace cosmos::sim
