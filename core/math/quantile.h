#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace splatlight {

/// The value that `fraction` of the others lie below, or 0 if there are none. Reorders them.
inline float quantile(std::span<float> values, float fraction) {
  if (values.empty()) return 0;
  const auto place = values.begin() + ptrdiff_t(fraction * float(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace splatlight
