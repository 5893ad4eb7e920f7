// Small tests of numbers that came from outside.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <string_view>

#include "server/errors.h"

namespace splatlight::server {

/// Coordinates stay below this, so that core can multiply three of them in a float.
inline constexpr double kMaxCoordinate = 1e12;
/// Radiance and intensity stay below this, so that core can sum and square them.
inline constexpr float kMaxLight = 1e12F;

template <class... Args>
void require(bool condition, fmt::format_string<Args...> complaint, Args&&... args) {
  if (!condition) throw BadInput(fmt::format(complaint, std::forward<Args>(args)...));
}

inline void check_limit(uint64_t count, uint64_t limit, std::string_view what) {
  if (count > limit) {
    throw LimitExceeded(fmt::format("at least {} {}; the limit is {}", count, what, limit));
  }
}

/// False for NaN.
inline bool in_range(double number) { return std::abs(number) <= kMaxCoordinate; }

template <class Vector>
  requires(Vector::length() > 0)
bool in_range(const Vector& vector) {
  for (int i = 0; i < Vector::length(); ++i) {
    if (!in_range(vector[i])) return false;
  }
  return true;
}

}  // namespace splatlight::server
