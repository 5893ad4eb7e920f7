// Builds the tree that chooses among lamps.
#pragma once

#include <span>

#include "core/kernels/lights/light_tree.h"

namespace splatlight {

/// What the tree knows of a light, or of several. See LightCluster.
struct LightBounds {
  Box box{};
  float intensity = 0;
  Vec3 axis{0};
  float spread = 1;
  bool two_sided = false;
};

/// Immutable.
class LightTree {
 public:
  LightTree() = default;
  explicit LightTree(std::span<const LightBounds> lights);

  [[nodiscard]] LightTreeView view() const { return {clusters_, children_, parents_, leaves_}; }
  [[nodiscard]] size_t bytes() const { return bytes_of(clusters_, children_, parents_, leaves_); }

 private:
  /// Returns the new node.
  uint32_t build(std::span<const LightBounds> lights, std::span<uint32_t> members, uint32_t parent);

  FlatVector<LightCluster> clusters_;
  FlatVector<uint32_t> children_, parents_, leaves_;
};

}  // namespace splatlight
