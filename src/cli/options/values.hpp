// Reads the values of options and of commands, strictly and in any locale.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/sweep.hpp"

namespace cosmos::cli {

/// The values given to one use of an option. Each reading throws a UsageError that names it.
class Values {
 public:
  Values(std::string option, std::span<const std::string> texts)
      : option_(std::move(option)), texts_(texts) {}

  /// The values from `index` on.
  [[nodiscard]] Values from(std::size_t index) const { return {option_, texts_.subspan(index)}; }

  // These read the first value.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] double positive() const;
  [[nodiscard]] double not_negative() const;
  [[nodiscard]] double fraction() const;  ///< Strictly between 0 and 1.
  /// "1e4" is 10,000.
  [[nodiscard]] std::uint64_t whole(std::uint64_t least, std::uint64_t most) const;
  template <typename T>
  [[nodiscard]] T choice(std::initializer_list<std::pair<std::string_view, T>> choices) const {
    std::vector<std::string_view> words;
    for (const auto& [word, meaning] : choices) {
      if (word == text()) return meaning;
      words.push_back(word);
    }
    reject_other_than(words);
  }

  /// "--width needs `wanted`, not '...'".
  [[noreturn]] void reject(std::string_view wanted) const;
  /// "--exact `why`".
  [[noreturn]] void refuse(std::string_view why) const;

 private:
  [[noreturn]] void reject_other_than(const std::vector<std::string_view>& words) const;

  std::string option_;
  std::span<const std::string> texts_;
};

/// Adds "a=1,T=10:10:50" to the sweep.
void add_constants(api::Sweep& sweep, const Values& values);

}  // namespace cosmos::cli
