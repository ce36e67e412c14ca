// Input checks. Each message names the argument, its value and the rule.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include "rffcast/types.hpp"

namespace rffcast {

/// Larger values overflow when they are squared and summed.
inline constexpr double kLargestValue = 1e100;

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

template <class... Parts>
void require(bool holds, const Parts&... message) {
  if (!holds) throw std::invalid_argument(text(message...));
}

}  // namespace rffcast
