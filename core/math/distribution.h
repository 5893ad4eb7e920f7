// Choosing among weighted items, by their cumulative shares.
#pragma once

#include <numeric>
#include <span>

#include "core/math/record.h"

namespace splatlight {

/// Appends the share of the weight that comes before each item, and a last 1. Returns the total.
inline float append_distribution(std::span<const float> weights, FlatVector<float>& steps) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double sum = 0;
  steps.push_back(0);
  for (const float weight : weights) {
    sum += weight;
    steps.push_back(total > 0 ? float(sum / total) : 1);
  }
  return float(total);
}

/// What `append_distribution` wrote for `count` items, from `first` on.
template <class Real>
struct Distribution {
  Table<float> steps;
  Uint<Real> first;
  uint32_t count;

  [[nodiscard]] Real chance(Uint<Real> item) const {
    return gather(steps, first + item + 1U) - gather(steps, first + item);
  }

  /// Leaves `u` uniform again.
  Uint<Real> pick(Real& u) const {
    Uint<Real> item = 0U;
    for (uint32_t left = count; left > 1; left -= left / 2) {
      const Uint<Real> middle = item + left / 2;
      item = select(gather(steps, first + middle) <= u, middle, item);
    }
    u = smaller((u - gather(steps, first + item)) / chance(item), kAlmostOne);
    return item;
  }
};

}  // namespace splatlight
