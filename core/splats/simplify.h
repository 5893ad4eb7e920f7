// From a scene and its viewpoints to a lit splat set: cast, fit, adjust, light.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/control.h"
#include "core/scene/camera.h"
#include "core/splats/first_ray.h"
#include "core/splats/splat.h"

namespace splatlight {

class Scene;
struct SplatSet;

struct SimplifySettings {
  size_t rays = 0;  ///< About how many first rays to cast. 0: what the area covered needs.
  Shape shape = Shape::kClipped;
  bool adjust = true;
};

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
  /// Larger than the set and needed only for export. Simplifying again gives the same rays.
  std::vector<FirstRay> rays;
};

/// How many first rays `simplify` will cast. Takes some tens of milliseconds.
size_t ray_budget(const Scene& scene, std::span<const Camera> viewpoints,
                  const SimplifySettings& settings);

/// About the most memory that `simplify` holds at once for so many first rays.
size_t estimate_simplify_bytes(size_t rays);

/// The result depends on the arguments alone. `viewpoints` is not empty.
Simplified simplify(const Scene& scene, std::span<const Camera> viewpoints,
                    const SimplifySettings& settings, const Control& control = {});

}  // namespace splatlight
