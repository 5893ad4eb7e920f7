// Choosing among weighted items.
#pragma once

#include <span>
#include <vector>

#include "core/math/sampler.h"

namespace splatlight {

class Distribution {
 public:
  Distribution() = default;
  explicit Distribution(std::span<const float> weights) {
    for (const float weight : weights) total_ += weight;
    double sum = 0;
    below_.reserve(weights.size() + 1);
    for (const float weight : weights) {
      sum += weight;
      below_.push_back(total_ > 0 ? float(sum / total_) : 0);
    }
  }

  [[nodiscard]] float total() const { return float(total_); }
  [[nodiscard]] float chance(size_t item) const { return below_[item + 1] - below_[item]; }

  /// Leaves `u` uniform again. The total must be positive.
  size_t pick(float& u) const {
    const auto item =
        size_t(std::upper_bound(below_.begin(), below_.end(), u) - below_.begin() - 1);
    u = std::min((u - below_[item]) / chance(item), kAlmostOne);
    return item;
  }

 private:
  std::vector<float> below_{0};
  double total_ = 0;
};

}  // namespace splatlight
