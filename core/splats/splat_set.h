// The simplified scene, with its light.
#pragma once

#include "core/base/parallel.h"
#include "core/splats/splat_light.h"
#include "core/splats/splat_tree.h"

namespace splatlight {

/// Never changed once built, and so safe to share between threads.
struct SplatSet {
  std::vector<Splat> splats;
  SplatTree tree;
  std::vector<SplatLight> lights;
  /// The typical length of a ray: the scale of the place that the set covers.
  float free_path = 1;
  bool adjusted = true;

  [[nodiscard]] size_t bytes() const { return bytes_of(splats) + tree.bytes() + bytes_of(lights); }
};

}  // namespace splatlight
