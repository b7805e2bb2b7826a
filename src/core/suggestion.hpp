// "Did you mean", over whatever holds the known names.
#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.hpp"

namespace cosmos {

/// As `did_you_mean`. The answer does not depend on the order of `items`.
template <class Items, class NameOf = std::identity>
std::string suggestion_for(std::string_view name, const Items& items, NameOf name_of_item = {}) {
  std::vector<std::string> known;
  known.reserve(std::ranges::size(items));
  for (const auto& item : items) known.emplace_back(std::invoke(name_of_item, item));
  std::ranges::sort(known);
  return did_you_mean(name, known);
}

}  // namespace cosmos
