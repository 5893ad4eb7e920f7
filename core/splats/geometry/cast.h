// Step 1: trace the first rays in the real scene.
#pragma once

#include <span>
#include <vector>

#include "core/devices/cpu/splat_tree.h"
#include "core/scene/camera.h"
#include "core/scene/scene.h"
#include "core/splats/geometry/first_ray.h"

namespace splatlight {

/// Where a first ray landed.
struct EndPoint : SurfacePoint {
  uint32_t ray;
};

struct RayBatch {
  std::vector<FirstRay> rays;
  std::vector<EndPoint> ends;  ///< In the order of their rays.
};

/// Exactly `count` rays, of paths that start at the viewpoints or at the lamps that light them.
/// Batches of different seeds are independent.
RayBatch cast_rays(const Scene& scene, std::span<const Camera> viewpoints, size_t count,
                   uint32_t seed, const Control& control = {});

/// The typical length of the rays that land, or 0 if none does.
float free_path(const RayBatch& batch);

}  // namespace splatlight
