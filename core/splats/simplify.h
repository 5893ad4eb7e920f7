// From a scene and its viewpoints to a lit splat set.
#pragma once

#include "core/splats/geometry/build.h"

namespace splatlight {

struct SplatSet;
class Transport;

struct SimplifyReport {
  size_t splats = 0;
  size_t rays = 0;
  size_t bytes = 0;
  Consistency first_rays{};
  Consistency unseen_rays{};
};

struct Simplified {
  std::shared_ptr<const SplatSet> set;
  SimplifyReport report;
  // These are larger than the set, and no picture needs them. Simplifying again gives the same.
  std::shared_ptr<const Transport> transport;
  std::vector<FirstRay> rays;
};

/// About the most memory that `simplify` holds at once for so many first rays.
size_t estimate_simplify_bytes(size_t rays);

/// The result depends on the arguments alone. `viewpoints` is not empty.
Simplified simplify(const Scene& scene, std::span<const Camera> viewpoints,
                    const SimplifySettings& settings, const Control& control = {});

}  // namespace splatlight
