// The simplified scene, with its light.
#pragma once

#include "core/math/parallel.h"
#include "core/splats/splat_tree.h"

namespace splatlight {

/// All that a second ray needs of the splat that it ends on, packed to stay in cache.
struct SplatLight {
  Rgb radiance{0};  ///< Reflected only: emission is always taken from the real scene.
  /// A bundle of rays narrower than this would show the splat, so it goes on in the real scene.
  /// Infinite unless the splat is matte.
  float detail = kInfinity;
  bool plain = false;
};

/// Never changed once built, and so safe to share between threads.
struct SplatSet {
  std::vector<Splat> splats;
  SplatTree tree;
  std::vector<SplatLight> lights;
  /// The median length of a bounce ray: the scale of the place that the set covers.
  float free_path = 1;
  bool adjusted = true;

  [[nodiscard]] size_t bytes() const { return bytes_of(splats) + tree.bytes() + bytes_of(lights); }
};

}  // namespace splatlight
