// The shape of the simplified scene.
#pragma once

#include "core/devices/cpu/splat_tree.h"

namespace splatlight {

/// Never changed once built, and so safe to share between threads.
struct SplatGeometry {
  std::vector<Splat> splats;
  SplatTree tree;
  std::vector<float> visits;  ///< How many evenly cast first rays end on each: how much it is seen.
  /// The typical length of a ray: the scale of the place that the splats cover.
  float free_path = 1;
  bool adjusted = true;

  [[nodiscard]] size_t bytes() const { return bytes_of(splats, visits) + tree.bytes(); }
};

}  // namespace splatlight
