// How much memory a state space and its solution may take, so that we stop with a message before
// the system stops us. Exploration reckons what solving will need. What the solvers do take is
// measured, as the growth of the process.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/diagnostic.hpp"
#include "exact/numeric/pages.hpp"

namespace cosmos::exact {

class MemoryBudget {
 public:
  /// With 0, it is 80% of what the machine, the control group and `ulimit` leave to the process.
  explicit MemoryBudget(std::uint64_t bytes);

  [[nodiscard]] double bytes() const { return bytes_; }

  /// The share that a space of this size needs to be stored and then solved.
  [[nodiscard]] double share_for(double states, std::size_t words_in_state,
                                 double transitions) const;

  /// Throws `exceeded` unless it fits.
  void require(double states, std::size_t words_in_state, double transitions) const;

  /// `size` is such as "1,000 states so far".
  [[nodiscard]] Error exceeded(const std::string& size) const;

  /// In bytes, by measurement. Negative if the budget is passed.
  [[nodiscard]] double spare() const;

  // These throw `exhausted`. The second is cheap, and for one thread.
  void require_spare(double bytes) const;
  void check_now_and_then() const;

  [[nodiscard]] Error exhausted() const;

  /// Makes sure that `more` items can be appended. Pages cost nothing until they are touched, so a
  /// large array takes all the addresses that it may ever need, and is never copied again. Where
  /// addresses are limited, it takes those that the `share` of the budget in use foretells.
  template <typename T>
  void make_room(std::vector<T>& items, std::size_t more, double share = 0) const {
    if (items.size() + more <= items.capacity()) return;
    std::vector<T> larger;
    larger.reserve(next_capacity((items.size() + more) * sizeof(T), share) / sizeof(T));
    prefer_huge_pages(larger.data(), larger.capacity() * sizeof(T));
    larger.assign(items.begin(), items.end());
    items.swap(larger);
  }

  /// Where addresses are limited, gives back those that `make_room` took in vain.
  template <typename T>
  void trim(std::vector<T>& items) const {
    if (free_addresses_ == 0 && items.capacity() > items.size() / 4 * 5) items.shrink_to_fit();
  }

 private:
  [[nodiscard]] double unused() const;
  [[nodiscard]] std::size_t next_capacity(std::size_t needed, double share) const;

  double bytes_ = 0;
  double free_addresses_ = 0;  ///< What one array may reserve without using it.
  double held_before_ = 0;
  mutable std::chrono::steady_clock::time_point next_check_;
};

}  // namespace cosmos::exact
